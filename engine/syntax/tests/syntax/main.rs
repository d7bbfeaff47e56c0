mod expressions;
mod json;
mod properties;
mod recovery;
mod show;
mod templates;
mod yaml;

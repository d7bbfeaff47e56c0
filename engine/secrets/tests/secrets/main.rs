mod files;
mod flow;
mod names;
mod support;
mod text;

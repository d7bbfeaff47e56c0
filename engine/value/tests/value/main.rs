mod conversion;
mod numbers;
mod structure;

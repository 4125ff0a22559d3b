//! What the classes share: the GVL, conversions, errors and memory.

pub mod background;
pub mod classes;
pub mod convert;
pub mod errors;
pub mod held;
pub mod list_block;
pub mod marshal;
pub mod memory;
pub mod options;
pub mod request;
pub mod scales;
pub mod settings;
pub mod time_report;

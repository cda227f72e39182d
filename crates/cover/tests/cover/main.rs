//! The model and its text formats, used through the public interface.

mod building;
mod matrices;
mod reading;

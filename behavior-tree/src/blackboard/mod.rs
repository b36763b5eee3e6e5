//! Values by key.

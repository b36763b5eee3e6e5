//! Path searches for game grids and graphs.

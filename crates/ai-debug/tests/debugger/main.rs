//! The debugger, through its public API.

mod breakpoints;
mod channel;
mod claims;
mod live;
mod looking;
mod model;
mod outlines;
mod overlay;
mod places;
mod snapshots;
mod sockets;
mod support;

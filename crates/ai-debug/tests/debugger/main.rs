//! The debugger, through its public API.

mod breakpoints;
mod channel;
mod claims;
mod constructs;
mod live;
mod looking;
mod model;
mod outlines;
mod overlay;
mod past;
mod places;
mod snapshots;
mod sockets;
mod states;
mod stepping;
mod support;

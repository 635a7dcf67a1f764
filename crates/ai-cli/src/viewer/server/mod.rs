//! Serves the page, and answers what it asks.

mod body;
mod files;
mod http;
mod routes;

pub use http::Server;

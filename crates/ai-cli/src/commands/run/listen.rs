//! `--listen`: opens the sandbox to a debugger.

use std::net::{Ipv4Addr, SocketAddr, ToSocketAddrs};

use ai_debug::Debugger;
use anyhow::{Context, Result};
use serde_json::json;

use crate::output::Output;

#[derive(clap::Args)]
pub struct Listen {
    /// Play in real time until interrupted, and serve debuggers on a loopback port (0 for any) or on HOST:PORT
    #[arg(long = "listen", value_name = "ADDR", value_parser = address)]
    pub address: Option<SocketAddr>,
    /// Let debuggers set breakpoints, resume agents and write keys
    #[arg(long, requires = "address")]
    allow_control: bool,
    /// What debuggers must show [default: a random one]
    #[arg(long, requires = "address")]
    token: Option<String>,
}

pub fn address(text: &str) -> Result<SocketAddr, String> {
    if let Ok(port) = text.parse() {
        return Ok((Ipv4Addr::LOCALHOST, port).into());
    }
    let found = text.to_socket_addrs().map_err(|error| format!("{error}; give a port, or HOST:PORT"))?;
    found.min_by_key(SocketAddr::is_ipv6).ok_or_else(|| "that host has no address".to_owned())
}

impl Listen {
    /// Opens the port, if one was asked for, and says how to reach it.
    pub fn open(&self, debugger: &mut Debugger, output: &mut Output) -> Result<()> {
        let Some(address) = self.address else { return Ok(()) };
        if let Some(token) = &self.token {
            debugger.channel.set_token(token)?;
        }
        debugger.channel.grants_control = self.allow_control;
        let address = debugger.listen_on(address).with_context(|| format!("cannot listen on {address}"))?;
        if !address.ip().is_loopback() {
            output.warning("other machines can reach this address, and nothing on it is encrypted");
        }
        let token = debugger.channel.token().unwrap_or_default();
        if output.is_json() {
            output.json(&json!({ "address": address, "token": token, "control": self.allow_control }))?;
        } else {
            let access = if self.allow_control { "with control" } else { "read-only" };
            output.line(format_args!("listening on {address}, {access}; the token is {token}"))?;
        }
        output.flush()
    }
}

//! The channel to a remote debugger, over TCP or the game's own transport.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use crate::boundary::{Buffer, WilyBool, WilyBytes, WilyStatus, WilyText, array, enter, fetch, guard};
use crate::world::WilyWorld;

/// Turns the channel on or off. It begins off, and then reads no request and gives empty replies.
#[unsafe(no_mangle)]
pub extern "C" fn wily_channel_set_enabled(world: Option<&mut WilyWorld>, enabled: WilyBool) -> WilyStatus {
    guard(|| {
        debug_only! {
            enter(world)?.tools.debugger.channel.enabled = enabled.get("`enabled`")?;
            Ok(())
        }
    })
}

/// Whether clients may set breakpoints, resume agents and write keys. At first they may not.
#[unsafe(no_mangle)]
pub extern "C" fn wily_channel_set_control(world: Option<&mut WilyWorld>, granted: WilyBool) -> WilyStatus {
    guard(|| {
        debug_only! {
            enter(world)?.tools.debugger.channel.grants_control = granted.get("`granted`")?;
            Ok(())
        }
    })
}

/// From now on every request must carry this token, of 1 to 256 bytes.
#[unsafe(no_mangle)]
pub extern "C" fn wily_channel_set_token(world: Option<&mut WilyWorld>, token: WilyText) -> WilyStatus {
    guard(|| {
        debug_only! {
            Ok(enter(world)?.tools.debugger.channel.set_token(token.get("`token`")?)?)
        }
    })
}

/// Copies out the token, which is empty until one is set or drawn.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wily_channel_copy_token(
    world: Option<&WilyWorld>,
    buffer: *mut c_char,
    capacity: usize,
    out_length: Option<&mut MaybeUninit<usize>>,
) -> WilyStatus {
    guard(|| {
        // SAFETY: the header requires a buffer of that capacity.
        let buffer = unsafe { Buffer::new(buffer, capacity, out_length) }?;
        buffer.fill_text::<String>(|| {
            debug_only! {
                Ok(enter(world)?.tools.debugger.channel.token().unwrap_or_default().to_owned())
            }
        })
    })
}

/// Listens on a loopback port, or with 0 on any free one. It turns the channel on, and draws a token for it unless
/// it has one. No thread is started: wily_debugger_update serves the clients.
#[unsafe(no_mangle)]
pub extern "C" fn wily_channel_listen(
    world: Option<&mut WilyWorld>,
    port: u16,
    out_port: Option<&mut MaybeUninit<u16>>,
) -> WilyStatus {
    fetch(out_port, || {
        debug_only! {
            full::listen(&mut *enter(world)?, std::net::Ipv4Addr::LOCALHOST.into(), port)
        }
    })
}

/// As wily_channel_listen, on the interface with that IPv4 or IPv6 address. Nothing is encrypted, the token included.
#[unsafe(no_mangle)]
pub extern "C" fn wily_channel_listen_on(
    world: Option<&mut WilyWorld>,
    address: WilyText,
    port: u16,
    out_port: Option<&mut MaybeUninit<u16>>,
) -> WilyStatus {
    fetch(out_port, || {
        debug_only! {
            full::listen(&mut *enter(world)?, full::parse_address(address.get("`address`")?)?, port)
        }
    })
}

/// Closes every socket and turns the channel off, as destroying the world does. Held agents stay held.
#[unsafe(no_mangle)]
pub extern "C" fn wily_channel_stop_listening(world: Option<&mut WilyWorld>) -> WilyStatus {
    guard(|| {
        debug_only! {
            enter(world).map(|mut world| world.tools.debugger.stop_listening())
        }
    })
}

/// Answers one whole request that came over the game's own transport. A bad request is no error: the reply says
/// what is wrong. Valid until the next wily_channel_handle on this world, or until it is destroyed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wily_channel_handle(
    world: Option<&mut WilyWorld>,
    request: *const u8,
    byte_count: usize,
    out_reply: Option<&mut MaybeUninit<WilyBytes>>,
) -> WilyStatus {
    fetch(out_reply, || {
        // SAFETY: the header requires an array of that length.
        let request = unsafe { array(request, byte_count, "`request`") }?;
        let world = &mut *enter(world)?;
        #[cfg(feature = "debug")]
        let reply = full::handle(world, request);
        #[cfg(not(feature = "debug"))]
        let reply = &[];
        Ok(WilyBytes::of(reply))
    })
}

#[cfg(feature = "debug")]
mod full {
    use std::net::{IpAddr, SocketAddr};

    use crate::boundary::{Error, Result, WILY_ERROR_INVALID_ARGUMENT};
    use crate::debug::tools::cannot;
    use crate::world::WilyWorld;

    pub(super) fn parse_address(text: &str) -> Result<IpAddr> {
        text.parse().map_err(|_| {
            Error::new(WILY_ERROR_INVALID_ARGUMENT, format_args!("`{text}` is not an IP address"))
        })
    }

    pub(super) fn listen(world: &mut WilyWorld, interface: IpAddr, port: u16) -> Result<u16> {
        let address = SocketAddr::new(interface, port);
        Ok(world
            .tools
            .debugger
            .listen_on(address)
            .map_err(cannot(format_args!("listen on {address}")))?
            .port())
    }

    pub(super) fn handle<'a>(WilyWorld { core, tools, .. }: &'a mut WilyWorld, request: &[u8]) -> &'a [u8] {
        tools.debugger.handle(core, request, &mut tools.reply);
        &tools.reply
    }
}

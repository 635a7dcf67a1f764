//! An edit that changes no meaning changes no command.

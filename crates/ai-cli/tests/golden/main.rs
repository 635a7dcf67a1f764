//! Opens the files of `compatibility/golden`, as every later version must. Its README says how one is added.

mod authored;
mod corrected;
mod folder;
mod game;
mod logs;
mod saves;
mod squad;

//! Assets, scripts, scenes and batches as people save them, mistype them and overfill them.

#[cfg(target_os = "linux")]
mod capped;
#[cfg(target_os = "linux")]
mod forged_logs;
mod mistakes;
#[cfg(target_os = "linux")]
mod oversized;
mod samples;
mod variants;

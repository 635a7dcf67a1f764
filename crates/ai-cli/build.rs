//! Keeps the program's by-products apart from the C library's. Both are named `wily`, and for Microsoft's
//! toolchain Cargo adds no hash to either name.

use std::env;

fn main() -> Result<(), env::VarError> {
    // Built together, both list their sources in `wily.d`, so Cargo may read the library's list as the program's.
    println!("cargo::rerun-if-changed=src");

    // `wily.pdb` is left to the library, whose symbols a game needs. The program records where its own are.
    if env::var("CARGO_CFG_TARGET_ENV")? == "msvc" {
        let folder = env::var("OUT_DIR")?;
        for option in ["PDB", "PDBALTPATH"] {
            println!("cargo::rustc-link-arg-bins=/{option}:{folder}/wily-program.pdb");
        }
    }
    Ok(())
}

//! Prints a crate's public items from rustdoc's JSON, one to a line: its id, its parent's id and its declaration.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let json = std::env::args().nth(1).ok_or("usage: list-api RUSTDOC_JSON")?;
    let api = public_api::Builder::from_rustdoc_json(json).omit_blanket_impls(true).build()?;
    for item in api.items() {
        println!("{}\t{}\t{item}", item.id().0, item.parent_id().unwrap_or(item.id()).0);
    }
    Ok(())
}

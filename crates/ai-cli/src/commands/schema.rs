use ai_core::asset::Asset;
use anyhow::Result;

use crate::output::Output;
use crate::status::Status;

pub fn run(output: &mut Output) -> Result<Status> {
    let schema = Asset::json_schema();
    match output.is_json() {
        true => output.json(&serde_json::from_str::<serde_json::Value>(&schema)?)?,
        false => output.line(schema)?,
    }
    Ok(Status::AllWell)
}

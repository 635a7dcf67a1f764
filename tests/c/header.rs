//! Reads the declarations of `wily.h`.

pub const HEADER: &str = include_str!("../../include/wily.h");

pub struct Export {
    pub name: &'static str,
    pub returns: &'static str,
    pub parameters: Vec<Parameter>,
}

pub struct Parameter {
    /// Such as `const WilyWorld*`.
    pub kind: String,
    pub name: &'static str,
}

impl Parameter {
    fn parse(text: &'static str) -> Self {
        let name = text.rsplit([' ', '*']).next().unwrap();
        Self { kind: text.strip_suffix(name).unwrap().trim().replace(" *", "*"), name }
    }
}

pub fn exports() -> Vec<Export> {
    let prototypes = HEADER.lines().filter(|line| line.contains("wily_") && !line.contains("//"));
    let parse = |prototype: &'static str| {
        let (head, parameters) = prototype.strip_suffix(");").unwrap().split_once('(').unwrap();
        let (returns, name) = head.split_once(" WILY_CALL ").unwrap();
        let parameters = parameters.split(", ").filter(|&parameter| parameter != "void");
        Export { name, returns, parameters: parameters.map(Parameter::parse).collect() }
    };
    prototypes.map(parse).collect()
}

pub fn is_owner(kind: &str) -> bool {
    HEADER.contains(&format!("typedef struct {kind} {kind};"))
}

pub fn is_id(kind: &str) -> bool {
    kind != "WilyEntity" && HEADER.contains(&format!("typedef uint64_t {kind};"))
}

/// Each struct's name, with those of its fields.
pub fn structs() -> impl Iterator<Item = (&'static str, Vec<&'static str>)> {
    HEADER.split("\ntypedef struct ").filter_map(|text| {
        let name = text.lines().next()?.strip_suffix(" {")?;
        let fields = text
            .lines()
            .skip(1)
            .take_while(|line| !line.starts_with('}'))
            .filter(|line| !line.contains("//"));
        Some((
            name,
            fields.map(|field| Parameter::parse(field.split([';', '[']).next().unwrap()).name).collect(),
        ))
    })
}

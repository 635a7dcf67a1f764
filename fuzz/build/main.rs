//! Writes the calls of the `c_calls` target from `wily.h`, so that a new export is fuzzed as soon as it exists.
//!
//! The header's conventions say what each parameter is: see `argument`.

mod header;

use std::path::Path;
use std::{env, fs};

use header::{Header, Item, Variable};

const HEADER: &str = "../include/wily.h";

/// These open sockets or files, change the whole process, or read up to a terminator. tests/c covers them.
const LEFT_OUT: [&str; 7] = [
    "wily_allocator_set",
    "wily_channel_listen",
    "wily_channel_listen_on",
    "wily_diagnosis_create_from_file",
    "wily_library_load_files",
    "wily_recorder_start",
    "wily_text_from",
];

fn main() {
    println!("cargo::rerun-if-changed={HEADER}");
    let header = Header::parse(&fs::read_to_string(HEADER).unwrap());
    let mut code = Vec::from_iter(header.structs.iter().map(|item| structure(&header, item)));
    code.extend(header.functions.iter().map(|(item, returned)| declaration(&header, item, returned)));

    let (left_out, called): (Vec<_>, Vec<_>) =
        header.functions.iter().partition(|(item, _)| LEFT_OUT.contains(&&*item.name));
    assert_eq!(left_out.len(), LEFT_OUT.len(), "a function that must be left out has been renamed");
    let calls: String = called.iter().map(|(item, returned)| call(&header, item, returned)).collect();
    code.push(format!("pub const CALLS: &[(&str, fn(&mut Caller))] = &[\n{calls}];\n"));
    fs::write(Path::new(&env::var("OUT_DIR").unwrap()).join("calls.rs"), code.concat()).unwrap();
}

fn rust_type(header: &Header, base: &str) -> String {
    if let Some((_, number)) = header.aliases.iter().find(|(name, _)| name == base) {
        return rust_type(header, number);
    }
    let number = base.strip_suffix("_t").map(|name| name.replace("uint", "u").replace("int", "i"));
    match base {
        _ if header.hooks.iter().any(|hook| hook == base) => "*const c_void".into(),
        _ if header.owners.iter().any(|owner| owner == base) => "c_void".into(),
        "void" => "c_void".into(),
        "char" => "u8".into(),
        "size_t" => "usize".into(),
        "float" => "f32".into(),
        "double" => "f64".into(),
        _ => number.unwrap_or(base.into()),
    }
}

fn members(header: &Header, item: &Item, visibility: &str) -> String {
    let member = |Variable { name, base, stars, length, .. }: &Variable| {
        let single = "*mut ".repeat(*stars) + &rust_type(header, base);
        let whole = length.as_ref().map_or(single.clone(), |length| format!("[{single}; {length}]"));
        format!("{visibility} r#{name}: {whole},")
    };
    item.members.iter().map(member).collect()
}

fn declaration(header: &Header, item: &Item, returned: &str) -> String {
    let returned = if returned == "void" { "()".into() } else { rust_type(header, returned) };
    format!("unsafe extern \"C\" {{ pub fn {}({}) -> {returned}; }}\n", item.name, members(header, item, ""))
}

/// The struct, how to draw one if a host can give one, and how to read all that it points to.
fn structure(header: &Header, item: &Item) -> String {
    let name = &item.name;
    let mut code = format!(
        "#[repr(C)] #[derive(Clone, Copy)] pub struct {name} {{ {} }}\n",
        members(header, item, "pub")
    );
    if ["WilyText", "WilyBytes"].contains(&&**name) {
        return code;
    }
    let (mut drawn, mut read) = (String::new(), String::new());
    for (place, Variable { name: field, base, stars, length, is_const }) in item.members.iter().enumerate() {
        let value = match (stars, length) {
            _ if field == "size" => "caller.size::<Self>()".into(),
            _ if header.hooks.contains(base) => format!("caller.hook({base:?})"),
            (0, None) => format!("Draw::draw(caller, {base:?}, {field:?})"),
            (0, _) => format!("std::array::from_fn(|_| Draw::draw(caller, {base:?}, {field:?}))"),
            _ => "std::ptr::null_mut()".into(),
        };
        drawn += &format!("r#{field}: {value},");
        if *is_const {
            read +=
                &format!("read_all(self.r#{field}, self.{}, seen, {base:?});", item.members[place + 1].name);
        } else if *stars == 0 && length.is_none() && !header.hooks.contains(base) {
            read += &format!("self.r#{field}.read(seen, {base:?});");
        }
    }
    code += &format!(
        "impl Read for {name} {{ unsafe fn read(&self, seen: &mut Seen, _: &'static str) {{ unsafe {{ {read} }} }} }}\n"
    );
    code + &format!(
        "impl Draw for {name} {{ fn draw(caller: &mut Caller, _: &str, _: &str) -> Self {{ Self {{ {drawn} }} }} }}\n"
    )
}

fn call(header: &Header, item: &Item, returned: &str) -> String {
    let (mut counts, mut before, mut after, mut names) = <[String; 4]>::default().into();
    for (place, Variable { name, base, .. }) in item.members.iter().enumerate() {
        let (value, afterwards) = argument(header, item, place);
        *if base == "size_t" && item.members[place].stars == 0 { &mut counts } else { &mut before } +=
            &format!("let r#{name} = {value};");
        after += &afterwards;
        names += &format!("r#{name},");
    }
    let name = &item.name;
    let check = match returned {
        "WilyStatus" => "caller.check(result);",
        "WilyText" => "result.read(&mut caller.seen, \"\");",
        "WilyGroup" => "result.read(&mut caller.seen, \"WilyGroup\");",
        _ => "",
    };
    format!(
        "({name:?}, |caller| unsafe {{ {counts} {before} let result = {name}({names}); {check} {after} }}),\n"
    )
}

/// How to make a parameter's argument, and what to do with it after the call.
fn argument(header: &Header, function: &Item, place: usize) -> (String, String) {
    let (Variable { name, base, stars, is_const, .. }, all) = (&function.members[place], &function.members);
    let is_owner = header.owners.contains(base);
    let is_settings = header.structs.iter().any(|it| it.name == *base && it.members[0].name == "size");
    let count = all[place + 1..].iter().find(|later| later.stars == 0).filter(|later| later.base == "size_t");
    let count = count.map(|count| &*count.name);
    let value = match (stars, is_const, count) {
        (2, ..) => return ("caller.out()".into(), format!("caller.adopt(r#{name}, {base:?}, {is_const});")),
        (1, ..) if is_owner && function.name.ends_with("_destroy") => format!("caller.give_up({base:?})"),
        (1, ..) if is_owner => format!("caller.owner({base:?})"),
        (1, true, Some(count)) if base == "uint8_t" => {
            format!("caller.bytes(); let r#{count} = caller.length")
        }
        (1, true, Some(count)) => format!("caller.array(r#{count}, {base:?}, {name:?})"),
        (1, true, None) if is_settings && name.starts_with("optional_") => {
            "if caller.any() { caller.settings() } else { std::ptr::null_mut() }".into()
        }
        (1, true, None) if is_settings => "caller.settings()".into(),
        (1, true, None) => format!("caller.array(1, {base:?}, {name:?})"),
        (1, false, Some("capacity")) => "caller.room(capacity)".into(),
        (1, false, Some(_)) => "caller.room::<u8>(size.max(8)).cast()".into(),
        (1, false, None) => return ("caller.out()".into(), format!("caller.receive(r#{name}, {base:?});")),
        _ if name == "size" => format!("caller.size::<{}>()", all[place - 1].base),
        _ if base == "size_t" && (name.ends_with("count") || name == "capacity") => "caller.count()".into(),
        _ => format!("Draw::draw(caller, {base:?}, {name:?})"),
    };
    (value, String::new())
}

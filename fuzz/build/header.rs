//! Reads the declarations of `wily.h`, in the few forms that cbindgen writes.

/// A field or a parameter.
pub struct Variable {
    pub name: String,
    /// Its type, without `const`, stars or a length.
    pub base: String,
    pub is_const: bool,
    pub stars: usize,
    pub length: Option<String>,
}

/// A struct with its fields, or a function with its parameters.
pub struct Item {
    pub name: String,
    pub members: Vec<Variable>,
}

#[derive(Default)]
pub struct Header {
    /// The structs that have no fields.
    pub owners: Vec<String>,
    /// Each name, and the number that it stands for.
    pub aliases: Vec<(String, String)>,
    /// The types of function pointers.
    pub hooks: Vec<String>,
    pub structs: Vec<Item>,
    /// Each with what it returns.
    pub functions: Vec<(Item, String)>,
}

impl Header {
    pub fn parse(text: &str) -> Self {
        let lines = text.lines().map(|line| line.split("//").next().unwrap().trim());
        let is_declaration = |line: &&str| {
            !line.starts_with(['#'])
                && !line.starts_with("extern")
                && !line.starts_with("WILY_")
                && *line != "}"
        };
        let code = lines.filter(is_declaration).collect::<Vec<_>>().join(" ").replace("WILY_CALL ", "");
        let (mut header, mut depth) = (Self::default(), 0);
        let is_end = |character| {
            depth += i32::from(character == '{') - i32::from(character == '}');
            character == ';' && depth == 0
        };
        code.split(is_end).map(str::trim).filter(|it| !it.is_empty()).for_each(|it| header.add(it));
        header
    }

    fn add(&mut self, declaration: &str) {
        let words: Vec<&str> = declaration.split_whitespace().collect();
        match words[..] {
            ["typedef", "struct", name, _] => self.owners.push(name.into()),
            ["typedef", "struct", name, ..] => {
                self.structs.push(Item {
                    name: name.into(),
                    members: variables(between(declaration, "{", "}"), ';'),
                });
            }
            ["typedef", ..] if declaration.contains("(*") => {
                self.hooks.push(between(declaration, "(*", ")").into())
            }
            ["typedef", number, name] => self.aliases.push((name.into(), number.into())),
            _ => {
                let Variable { name, base, .. } = variable(between(declaration, "", "("));
                self.functions
                    .push((Item { name, members: variables(between(declaration, "(", ")"), ',') }, base));
            }
        }
    }
}

fn between<'a>(text: &'a str, open: &str, close: &str) -> &'a str {
    let inner = text.split_once(open).and_then(|(_, rest)| rest.split_once(close));
    inner.unwrap_or_else(|| panic!("wily.h has a declaration of a new form: {text}")).0
}

fn variables(list: &str, separator: char) -> Vec<Variable> {
    list.split(separator).filter(|text| !["", "void"].contains(&text.trim())).map(variable).collect()
}

fn variable(text: &str) -> Variable {
    let words = text.split([' ', '*', '[', ']']).filter(|word| !["", "const", "struct"].contains(word));
    let mut words = words.map(str::to_owned);
    Variable {
        base: words.next().unwrap(),
        name: words.next().unwrap(),
        length: words.next(),
        is_const: text.contains("const "),
        stars: text.matches('*').count(),
    }
}

//! Nodes and their children.
//!
//! [`Checker::node`] recurses once for each level of a brain. It and its callers keep large values boxed and
//! leave the work to functions that return, so that the deepest brain loads on a small stack.

use super::brains::RunSite;
use super::checker::Checker;
use super::decorators::DECORATORS;
use super::expression::{Term, Token, tokenize};
use super::outlook::Outlook;
use super::sections::check_unreserved;
use super::symbols::Local;
use crate::document::{Entry, Fields, Item};
use crate::model::{Decorators, ForEach, Node, NodeKind};

const KINDS: [&str; 14] = [
    "do", "wait", "until", "check", "set", "clear", "log", "finish", "run", "sequence", "selector",
    "priority", "random", "parallel",
];

/// Fields that only some kinds have, with those kinds.
const KIND_FIELDS: [(&str, &[&str]); 3] =
    [("with", &["do", "run"]), ("track", &["do"]), ("retry_after", &["priority"])];

/// Fields that only some places allow, with a description of those places.
const PLACED_FIELDS: [(&[&str], &str); 6] = [
    (&["params"], "the top of a brain"),
    (&["loop"], "a side branch of a `parallel`"),
    (&["weight"], "a child of a `random`, or an option"),
    (&["consider", "tier", "hold"], "an option of a utility set"),
    (&["needs", "gives", "cost", "apply"], "an action of a GOAP domain"),
    (&["for_each"], "an option or a GOAP action"),
];

/// Where a node stands, which decides the further fields that it may have.
#[derive(Clone, Copy)]
pub(super) enum Role<'a> {
    Top,
    Child,
    RandomChild,
    Side,
    Option(&'a Entry),
    Action(&'a Entry),
}

impl<'a> Role<'a> {
    fn fields(self) -> &'static [&'static str] {
        match self {
            Self::Top => &["params"],
            Self::Child => &[],
            Self::RandomChild => &["weight"],
            Self::Side => &["loop"],
            Self::Option(_) => &["consider", "weight", "tier", "hold", "for_each"],
            Self::Action(_) => &["needs", "gives", "cost", "apply", "for_each"],
        }
    }

    /// The name of the option or action, which is also what it does if it has no kind.
    fn name(self) -> Option<&'a Item> {
        if let Self::Option(entry) | Self::Action(entry) = self { Some(&entry.key) } else { None }
    }
}

pub(super) struct Built {
    pub node: Box<Node>,
    pub outlook: Outlook,
}

impl Built {
    pub(super) fn bare(kind: NodeKind, outlook: Outlook) -> Self {
        Self { node: Box::new(Node { name: None, kind, decorators: Decorators::default() }), outlook }
    }

    /// Stands in for a node that has an error.
    pub(super) fn faulty() -> Self {
        Self::bare(NodeKind::Finish { success: false }, Outlook::ACTION)
    }
}

/// What is left to read once a node's own fields are.
enum Inside<'a> {
    Nothing,
    Children(&'a [Item]),
    Brain(Box<RunSite>, &'a Item),
}

impl Checker {
    /// The node, and its fields for the caller to read those of its role.
    pub(super) fn node<'a>(&mut self, item: &'a Item, role: Role<'a>) -> (Built, Fields<'a>) {
        let fields = self.node_fields(item, role);
        let mut built = Built::faulty();
        if !self.enter_node(item) {
            return (built, fields);
        }
        match self.own_parts(&mut built, fields, role) {
            Inside::Nothing => {}
            Inside::Children(items) => self.children(&mut built, items),
            Inside::Brain(site, name) => {
                let RunSite { brain, locals, arguments } = *site;
                let body = self.inline(&brain, locals, name);
                built.outlook = body.outlook;
                built.node.kind =
                    NodeKind::Run { brain: brain.id, body: body.node, arguments: arguments.into() };
            }
        }
        built.outlook = built.outlook.within(&built.node.decorators);
        self.leave_node();
        (built, fields)
    }

    fn children(&mut self, parent: &mut Built, items: &[Item]) {
        let mut outlooks = Vec::with_capacity(items.len());
        for item in items {
            let role = match parent.node.kind {
                NodeKind::Random(_) => Role::RandomChild,
                NodeKind::Parallel(_) if !outlooks.is_empty() => Role::Side,
                _ => Role::Child,
            };
            let (child, fields) = self.node(item, role);
            outlooks.push(child.outlook);
            self.adopt(&mut parent.node.kind, child, fields);
        }
        parent.outlook = Outlook::of_composite(&parent.node.kind, &outlooks);
        self.warn_of_children(&parent.node.kind, items, &outlooks);
    }

    #[inline(never)]
    fn adopt(&mut self, parent: &mut NodeKind, child: Built, fields: Fields) {
        match parent {
            NodeKind::Sequence(children)
            | NodeKind::Selector(children)
            | NodeKind::Priority { children, .. } => {
                children.push(*child.node);
            }
            NodeKind::Random(children) => {
                let weight = fields.get("weight").and_then(|item| self.reader.positive(item));
                children.push((weight.unwrap_or(1.0) as f32, *child.node));
            }
            NodeKind::Parallel(children) => children.push((self.flag(fields, "loop"), *child.node)),
            _ => {}
        }
    }

    #[inline(never)]
    fn node_fields<'a>(&mut self, item: &'a Item, role: Role) -> Fields<'a> {
        let mut known =
            [&KINDS[..], &DECORATORS, &KIND_FIELDS.map(|(field, _)| field), role.fields()].concat();
        for entry in item.as_mapping().unwrap_or_default() {
            let name = entry.name();
            if let Some((_, place)) = PLACED_FIELDS.iter().find(|(names, _)| names.contains(&name))
                && !known.contains(&name)
            {
                self.reader.error(&entry.key, format!("`{name}` belongs only on {place}"));
                known.push(name);
            }
        }
        self.reader.fields_of(item, &known, "a node, such as `{ do: ACTION }`")
    }

    #[inline(never)]
    fn own_parts<'a>(&mut self, built: &mut Built, fields: Fields<'a>, role: Role<'a>) -> Inside<'a> {
        built.node.name = fields.get("name").or(role.name()).map(|name| self.label(name));
        built.node.decorators = self.decorators(fields);
        let Some((kind, body)) = self.kind(fields, role) else { return Inside::Nothing };
        for (field, kinds) in KIND_FIELDS.into_iter().filter(|(_, kinds)| !kinds.contains(&kind)) {
            if let Some(entry) = fields.item().entry(field) {
                self.reader.error(
                    &entry.key,
                    format!("`{field}` goes with `{}`, not `{kind}`", kinds.join("` or `")),
                );
            }
        }
        built.node.kind = match kind {
            "sequence" => NodeKind::Sequence(Vec::new()),
            "selector" => NodeKind::Selector(Vec::new()),
            "priority" => NodeKind::Priority { children: Vec::new(), retry_after: self.retry_after(fields) },
            "random" => NodeKind::Random(Vec::new()),
            "parallel" => NodeKind::Parallel(Vec::new()),
            "run" => {
                let site = self.run_site(body, fields);
                return site.map_or(Inside::Nothing, |site| Inside::Brain(Box::new(site), body));
            }
            _ => {
                if let Some(leaf) = self.leaf(kind, body, fields) {
                    (built.outlook, built.node.kind) = (Outlook::of_leaf(&leaf), leaf);
                }
                return Inside::Nothing;
            }
        };
        if body.is_null() || body.as_list().is_some_and(<[Item]>::is_empty) {
            self.reader.error(body, format!("an empty `{kind}`; it needs at least one child"));
        }
        Inside::Children(self.reader.list(body))
    }

    /// The name of the node's kind, and what follows it.
    fn kind<'a>(&mut self, fields: Fields<'a>, role: Role<'a>) -> Option<(&'a str, &'a Item)> {
        let entries = fields.item().as_mapping().unwrap_or_default();
        let mut kinds = entries.iter().filter(|entry| KINDS.contains(&entry.name()));
        let Some(first) = kinds.next() else {
            let own_action = role.name().filter(|name| {
                !fields.is_faulty() || self.actions.get(name.as_text().unwrap_or_default()).is_some()
            });
            if own_action.is_none() && !fields.is_faulty() {
                self.reader.error(
                    fields.item(),
                    format!("this node has no kind; give it one of {}", KINDS.join(", ")),
                );
            }
            return own_action.map(|name| ("do", name));
        };
        for second in kinds {
            let (first, second_name) = (first.name(), second.name());
            let message = format!("a node has one kind, and this has both `{first}` and `{second_name}`");
            self.reader.error(&second.key, message + "; put them in a `sequence`");
        }
        Some((first.name(), &first.value))
    }

    /// Reads an option's or an action's `for_each`, and adds its variable to the locals. The caller removes it.
    pub(super) fn for_each(&mut self, owner: &Item) -> Option<ForEach> {
        let item = owner.get("for_each")?;
        let lexemes = item.as_text().and_then(|text| tokenize(text).ok()).unwrap_or_default();
        let tokens: Vec<Token> = lexemes.iter().map(|lexeme| lexeme.token).collect();
        let [Token::Word(name), Token::Word("in"), Token::Word(_), Token::End] = tokens[..] else {
            self.reader.expected(item, "`NAME in LIST`");
            return None;
        };
        check_unreserved(&mut self.reader, &item.part(lexemes[0].span.clone()));
        let Some((list, fields)) = self.symbols.list(&mut self.reader, &item.part(lexemes[2].span.clone()))
        else {
            self.locals.0.push((name.to_owned(), Local::Parameter(Term::faulty())));
            return None;
        };
        let variable = self.new_variable();
        self.locals.0.push((name.to_owned(), Local::Variable { variable, list, fields }));
        Some(ForEach { name: name.into(), variable, list })
    }
}

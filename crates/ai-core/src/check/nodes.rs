//! What every node has: one kind, its decorators, and the fields of its place.
//!
//! [`Checker::node`] recurses once for each level of a brain. It and its callers leave the work to functions that
//! return, so that the deepest brain loads on a small stack.

use super::checker::Checker;
use super::expression::{Term, Token, tokenize};
use super::kinds::{IMPLIED, KindSyntax, PLACED_FIELDS, SYNTAXES, kinds_with};
use super::sections::check_unreserved;
use super::symbols::Local;
use crate::document::{Entry, Fields, Item};
use crate::expr::Expr;
use crate::model::{Candidates, Decorators, ForEach};
use crate::value::NodeId;

impl Checker {
    /// Adds a node to the table, and returns its fields for the caller to read those that are `placed` on it.
    /// An option or a GOAP action has a `name`, which is also what it does if it has no kind.
    pub(super) fn node<'a>(&mut self, item: &'a Item, placed: &[&str], name: Option<&'a Item>) -> Fields<'a> {
        let fields = self.known_fields(item, placed);
        if self.count_node(item) {
            let (id, outer_locals) = (self.table.open(item), self.locals.0.len());
            self.read_decorators(id, fields, name);
            let kind = self.syntax(fields, name);
            let data = kind.and_then(|(syntax, body)| (syntax.read)(self, body, fields));
            self.table.close(data);
            self.locals.0.truncate(outer_locals);
            self.warn_of_children(id, kind.and_then(|(_, body)| body.as_list()).unwrap_or_default());
        }
        fields
    }

    /// The items of a composite's children, of which there must be at least one.
    pub(super) fn child_items<'a>(&mut self, kind: &KindSyntax, body: &'a Item) -> &'a [Item] {
        if body.is_null() || body.as_list().is_some_and(<[Item]>::is_empty) {
            self.reader.error(body, format!("an empty `{}`; it needs at least one child", kind.keyword));
        }
        self.reader.list(body)
    }

    /// Adds a composite's children, which have no fields by their place.
    pub(super) fn plain_children(&mut self, kind: &KindSyntax, body: &Item) {
        for item in self.child_items(kind, body) {
            self.node(item, &[], None);
        }
    }

    /// Adds an option or a GOAP action. `read` takes the fields of its place, and sees its `for_each` variable.
    pub(super) fn named_child<T>(
        &mut self,
        entry: &Entry,
        placed: &[&str],
        read: impl FnOnce(&mut Self, Fields, Option<ForEach>) -> T,
    ) -> T {
        let outer_locals = self.locals.0.len();
        entry.value.get("let").into_iter().for_each(|item| self.note_let_names(item));
        let for_each = self.for_each(&entry.value);
        let fields = self.node(&entry.value, placed, Some(&entry.key));
        let child = read(self, fields, for_each);
        self.locals.0.truncate(outer_locals);
        child
    }

    #[inline(never)]
    fn known_fields<'a>(&mut self, item: &'a Item, placed: &[&str]) -> Fields<'a> {
        let mut known = [&self.node_fields[..], placed].concat();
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
    fn read_decorators(&mut self, id: NodeId, fields: Fields, name: Option<&Item>) {
        self.read_allow(name, fields.item());
        self.table.nodes[id.index()].name = fields.get("name").or(name).map(|name| self.label(name));
        self.table.nodes[id.index()].decorators = Decorators::read(self, fields);
    }

    /// The node's kind, and what follows its keyword.
    #[inline(never)]
    fn syntax<'a>(
        &mut self,
        fields: Fields<'a>,
        name: Option<&'a Item>,
    ) -> Option<(&'static KindSyntax, &'a Item)> {
        let entries = fields.item().as_mapping().unwrap_or_default().iter();
        let mut kinds =
            entries.filter_map(|entry| Some((SYNTAXES.iter().find(|it| it.keyword == entry.name())?, entry)));
        let is_action = |name: &&Item| self.actions.contains_key(name.as_text().unwrap_or_default());
        let (syntax, body) = match (kinds.next(), name.filter(|name| !fields.is_faulty() || is_action(name)))
        {
            (Some((syntax, entry)), _) => (syntax, &entry.value),
            (None, Some(name)) => (IMPLIED, name),
            (None, None) if fields.is_faulty() => return None,
            (None, None) => {
                let keywords = SYNTAXES.iter().map(|it| it.keyword).collect::<Vec<_>>().join(", ");
                self.reader.error(fields.item(), format!("this node has no kind; give it one of {keywords}"));
                return None;
            }
        };
        let kind = syntax.keyword;
        for (second, entry) in kinds {
            let message = format!("a node has one kind, and this has both `{kind}` and `{}`", second.keyword);
            self.reader.error(&entry.key, message + "; put them in a `sequence`");
        }
        for entry in fields.item().as_mapping().unwrap_or_default() {
            let (field, owners) = (entry.name(), kinds_with(entry.name()));
            if !owners.is_empty() && !owners.contains(&kind) {
                let message = format!("`{field}` goes with `{}`, not `{kind}`", owners.join("` or `"));
                self.reader.error(&entry.key, message);
            }
        }
        Some((syntax, body))
    }

    /// Adds the variable to the locals.
    #[inline(never)]
    fn for_each(&mut self, owner: &Item) -> Option<ForEach> {
        let item = owner.get("for_each")?;
        let lexemes = item.as_text().and_then(|text| tokenize(text).ok()).unwrap_or_default();
        let tokens: Vec<Token> = lexemes.iter().map(|lexeme| lexeme.token).collect();
        let [
            Token::Word(name),
            Token::Word("in"),
            Token::Word(_),
            after @ (Token::End | Token::Symbol("(")),
            ..,
        ] = tokens[..]
        else {
            self.reader.expected(item, "`NAME in LIST`");
            return None;
        };
        check_unreserved(&mut self.reader, &item.part(lexemes[0].span.clone()));
        let (variable, source) =
            (self.new_variable(), item.part(lexemes[2].span.start..lexemes.last()?.span.end));
        let (local, source) = if after == Token::End {
            let list = self.symbols.list(&mut self.reader, &source);
            list.map(|(list, fields)| (Local::Variable { variable, list, fields }, Candidates::List(list)))
        } else {
            match self.expression(&source, |typer| typer.points(variable)).1 {
                ref position @ Term { expr: Expr::Spot(ref points), .. } => {
                    Some((Local::Point(position.clone()), Candidates::Points(points.clone())))
                }
                _ => None,
            }
        }
        .unzip();
        self.locals.0.push((name.to_owned(), local.unwrap_or_else(|| Local::Parameter(Term::faulty()))));
        Some(ForEach { name: name.into(), variable, source: source? })
    }
}

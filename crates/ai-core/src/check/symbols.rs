//! What each name stands for.

use std::cell::Cell;
use std::collections::BTreeSet;
use std::rc::Rc;

use indexmap::IndexMap;

use super::expression::{ExprType, Term};
use crate::document::{Item, Reader, quoted};
use crate::expr::Expr;
use crate::model::{Key, Model};
use crate::value::{ActionId, BeliefId, KeyId, SlotId, ValueType, VariableId};

/// Names with their meanings, kept in the order declared so that suggestions never depend on a hash.
pub(super) type Table<T> = IndexMap<String, T>;

/// The meaning of the name in `item`, or else an error that calls it an unknown `what`.
pub(super) fn find<'t, T>(
    table: &'t Table<T>,
    reader: &mut Reader,
    item: &Item,
    what: &'static str,
) -> Option<&'t T> {
    reader.note_use(item, None, if what == "key or belief" { "key" } else { what }, None);
    let Some(name) = item.as_text() else {
        reader.expected(item, "a name");
        return None;
    };
    let meaning = table.get(name);
    if meaning.is_none() {
        reader.unknown(item, what, table.keys().map(String::as_str));
    }
    meaning
}

pub(super) type ListFields = Rc<[(String, ValueType)]>;

/// A key or a belief: they share one namespace.
#[derive(Clone, Debug)]
pub(super) enum Symbol {
    Key(KeyId, ExprType),
    List(KeyId, ListFields),
    Question(KeyId, ExprType),
    Belief(BeliefId, Term),
    /// Its declaration has an error.
    Faulty,
}

impl Symbol {
    pub(super) fn of_key(id: KeyId, key: &Key) -> Self {
        match key.declared.kind {
            ValueType::List => Self::List(id, key.declared.fields.as_slice().into()),
            _ if key.is_question() => Self::Question(id, ExprType::of(&key.declared)),
            _ => Self::Key(id, ExprType::of(&key.declared)),
        }
    }
}

/// The names that every expression of a library can read.
#[derive(Debug, Default)]
pub(super) struct Symbols {
    pub table: Table<Symbol>,
    pub slots: Table<SlotId>,
    /// The actions that `doing` can name. `None` outside a rule.
    pub doable: Option<Table<ActionId>>,
    /// Those that any `let` has given so far, for telling why one cannot be used.
    pub let_names: BTreeSet<String>,
    /// The id that `self` has, or will have if something reads it.
    pub own_position: Option<KeyId>,
    pub reads_own_position: Cell<bool>,
}

impl Symbols {
    /// The names of a finished model.
    pub(super) fn of(model: &Model) -> Self {
        let mut table = Table::default();
        for (index, key) in model.keys.iter().enumerate() {
            let id = KeyId::from_index(index);
            if !key.retired && Some(id) != model.own_position {
                table.insert(key.name.clone(), Symbol::of_key(id, key));
            }
        }
        for (index, belief) in model.beliefs.iter().enumerate() {
            let id = BeliefId::from_index(index);
            let expr = Expr::Belief(id, belief.body.clone());
            let (depth, size) = measure(&expr);
            let term = Term { expr, kind: ExprType::Bool, depth, size };
            table.insert(belief.name.clone(), Symbol::Belief(id, term));
        }
        let slots =
            (0..).zip(&model.slots).skip(1).map(|(id, slot)| (slot.name.clone(), SlotId(id))).collect();
        Self { table, slots, own_position: model.own_position, ..Self::default() }
    }

    pub(super) fn get(&self, name: &str) -> Option<&Symbol> {
        self.table.get(name)
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        self.table.keys().map(String::as_str)
    }

    pub(super) fn read_own_position(&self) -> Option<KeyId> {
        self.reads_own_position.set(true);
        self.own_position
    }

    /// The list key that `item` names.
    pub(super) fn list(&self, reader: &mut Reader, item: &Item) -> Option<(KeyId, ListFields)> {
        match find(&self.table, reader, item, "key")? {
            Symbol::List(key, fields) => return Some((*key, fields.clone())),
            Symbol::Faulty => {}
            _ => reader.error(item, format!("{} is not a list key", item.describe())),
        }
        None
    }

    /// The key that `item` names, which a brain is about to write.
    pub(super) fn writable(&self, reader: &mut Reader, item: &Item) -> Option<(KeyId, ExprType)> {
        let name = item.as_text().unwrap_or_default();
        let reason = match name {
            "self" => "the host moves the agent",
            _ if self.let_names.contains(name) && self.get(name).is_none() => "a `let` gives it, once",
            _ => match find(&self.table, reader, item, "key")? {
                Symbol::Key(key, kind) => return Some((*key, kind.clone())),
                Symbol::List(..) => "only the host or a sense writes a list",
                Symbol::Question(..) => "it is a question, which the host answers",
                Symbol::Belief(..) => "it is a belief, which follows from keys",
                Symbol::Faulty => return None,
            },
        };
        reader.error(item, format!("{} cannot be written: {reason}", quoted(name)));
        None
    }
}

fn measure(expr: &Expr) -> (usize, usize) {
    let inner = expr.operands().iter().map(measure);
    inner.fold((1, 1), |(depth, size), inner| (depth.max(inner.0 + 1), size + inner.1))
}

/// A name that only one brain can read. It hides a key or a belief of the same name.
#[derive(Clone, Debug)]
pub(super) enum Local {
    /// Also a name that a `let` gives.
    Parameter(Term),
    Variable {
        variable: VariableId,
        list: KeyId,
        fields: ListFields,
    },
    /// A variable over generated points, with its position.
    Point(Term),
}

/// The innermost comes last.
#[derive(Debug, Default)]
pub(super) struct Locals(pub Vec<(String, Local)>);

impl Locals {
    pub(super) fn get(&self, name: &str) -> Option<&Local> {
        self.0.iter().rfind(|(other, _)| other == name).map(|(_, local)| local)
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|(name, _)| name.as_str())
    }

    pub(super) fn variables(&self) -> impl Iterator<Item = &str> {
        let variables =
            self.0.iter().filter(|(_, local)| matches!(local, Local::Variable { .. } | Local::Point(_)));
        variables.map(|(name, _)| name.as_str())
    }
}

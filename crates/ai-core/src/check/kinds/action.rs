//! `do`: one of the host's actions, with its arguments.

use super::*;

pub(super) const SYNTAX: KindSyntax = KindSyntax { keyword: "do", fields: &["with", "track"], read };

fn read(checker: &mut Checker, body: &Item, fields: Fields) -> Option<KindData> {
    let track = checker.flag(fields, "track");
    let (action, parameters) = find(&checker.actions, &mut checker.reader, body, "action")?.clone();
    let given = checker.arguments(&parameters, body, fields);
    let numbered = &checker.model.actions[action.index()].parameters;
    let mut arguments = vec![null(); numbered.len()];
    for (parameter, Argument { text, term, .. }) in parameters.iter().zip(given) {
        if let Some(number) = numbered.iter().position(|(name, _)| *name == parameter.name) {
            arguments[number] = Formula { text, expr: term.expr };
        }
    }
    Some(KindData::Do(Do { action, arguments, track }))
}

impl Do {
    /// Each parameter that is no gap, with its argument.
    fn given<'a>(&'a self, model: &'a Model) -> impl Iterator<Item = (&'a (String, Type), &'a Formula)> {
        model.actions[self.action.index()]
            .parameters
            .iter()
            .zip(&self.arguments)
            .filter(|((name, _), _)| !name.is_empty())
    }
}

impl KindRules for Do {
    fn structure(&self) -> Structure {
        Structure::Stated(Endings::ACTION)
    }

    fn readiness(&self) -> Readiness<'_> {
        Readiness::Given(&self.arguments)
    }

    fn review(&self, review: &mut Review) {
        review.arguments(self);
    }

    fn footprint<'a>(&'a self, out: &mut Footprint<'a>) {
        out.add(Usage::Sent, &self.arguments);
        out.conduct = Conduct::Acts;
    }

    fn digest(&self, digest: &mut Digest, _: usize) {
        let (action, given) = (&digest.model.actions[self.action.index()], self.given(digest.model));
        digest.put((self.track, &action.name, action.slow_stop)).set_of(
            given,
            |digest, ((name, declared), argument)| {
                digest.put(name).declared(declared).expr_among(&argument.expr, &declared.values)
            },
        );
    }

    fn summary<'a>(&'a self, model: &'a Model) -> Summary<'a> {
        Summary::Name(&model.actions[self.action.index()].name)
    }

    fn describe(&self, out: &mut Description) {
        out.properties
            .list("with", self.given(out.model).map(|((name, _), argument)| format!("{name}: {argument}")));
        out.properties.flag("track", self.track);
    }
}

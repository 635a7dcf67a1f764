//! `services`: keys to write on an interval.

use super::*;

pub(super) fn read(checker: &mut Checker, fields: Fields) -> Option<Services> {
    let items = checker.reader.list(fields.get("services")?).iter();
    Some(Services(items.filter_map(|item| service(checker, item)).collect()))
        .filter(|services| !services.0.is_empty())
}

fn service(checker: &mut Checker, item: &Item) -> Option<Service> {
    let fields = checker.reader.fields(item, &["every", "set"]);
    let every = checker.reader.required(fields, "every").map(|item| checker.seconds(item));
    let set = checker.reader.required(fields, "set").map(|item| checker.assignments(item));
    Some(Service { every: every?, set: set? })
}

pub(crate) fn service_digests(model: &Model, node: &Node) -> Vec<u64> {
    let services = node.decorators.services.iter().flat_map(|services| &services.0);
    services.map(|service| Digest::of(model, |digest| digest.service(service))).collect()
}

impl Digest<'_> {
    pub(super) fn service(&mut self, Service { every, set }: &Service) -> &mut Self {
        self.seconds(every).assignments(set)
    }
}

impl DecoratorRules for Services {
    fn endings(&self, mut inside: Endings) -> Endings {
        inside.misleads |= inside.fail == May::AtOnce;
        inside.blinds = inside.succeed == May::AtOnce;
        inside.seen_as([Start])
    }

    fn review(&self, review: &mut Review) {
        review.services(self);
    }

    fn describe(&self, out: &mut Description) {
        for Service { every, set } in &self.0 {
            out.decorators.add("services", format_args!("every {every}, set {}", joined(out.written(set))));
        }
    }
}

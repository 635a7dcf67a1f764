authored! {
    /// The name of a warning, or a list of them.
    #[derive(Default)]
    #[serde(untagged)]
    pub(super) enum Allowed {
        #[default]
        Nothing,
        One(String),
        Many(Vec<String>),
    }
}

impl Allowed {
    pub(super) fn add(&mut self, warning: impl Into<String>) {
        match self {
            Self::Nothing => *self = Self::One(warning.into()),
            Self::One(first) => *self = Self::Many(vec![std::mem::take(first), warning.into()]),
            Self::Many(names) => names.push(warning.into()),
        }
    }
}

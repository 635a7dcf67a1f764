use glam::Vec3;

authored! {
    /// An expression such as `"health < 25"`, or a literal: a number, a `bool`, an enum's value or `[x, y, z]`.
    pub struct Expression(Written);

    #[serde(untagged)]
    enum Written {
        Null,
        Bool(bool),
        Integer(i64),
        Entity(u64),
        Number(f64),
        Point([f64; 3]),
        Text(String),
    }

    /// A time: a number, an expression, or `[low, high]` for a random one.
    pub struct Seconds(Span);

    #[serde(untagged)]
    enum Span {
        Between([Expression; 2]),
        Exactly(Expression),
    }
}

impl Expression {
    /// `null`, which clears the key that it is written to.
    pub const NULL: Self = Self(Written::Null);
}

impl From<&str> for Expression {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl From<String> for Expression {
    fn from(text: String) -> Self {
        Self(Written::Text(text))
    }
}

impl From<bool> for Expression {
    fn from(value: bool) -> Self {
        Self(Written::Bool(value))
    }
}

impl From<i32> for Expression {
    fn from(number: i32) -> Self {
        Self(Written::Integer(number.into()))
    }
}

impl From<f64> for Expression {
    /// JSON would turn NaN and infinity into `null`, so they go as text, which the loader refuses.
    fn from(number: f64) -> Self {
        if number.is_finite() { Self(Written::Number(number)) } else { number.to_string().into() }
    }
}

impl From<f32> for Expression {
    fn from(number: f32) -> Self {
        as_written(number).into()
    }
}

impl From<[f32; 3]> for Expression {
    fn from(point: [f32; 3]) -> Self {
        Self(Written::Point(point.map(as_written)))
    }
}

impl From<Vec3> for Expression {
    fn from(point: Vec3) -> Self {
        point.to_array().into()
    }
}

impl<T: Into<Expression>> From<T> for Seconds {
    fn from(seconds: T) -> Self {
        Self(Span::Exactly(seconds.into()))
    }
}

impl<T: Into<Expression>> From<[T; 2]> for Seconds {
    fn from(range: [T; 2]) -> Self {
        Self(Span::Between(range.map(Into::into)))
    }
}

/// 0.1 rather than 0.10000000149.
fn as_written(number: f32) -> f64 {
    number.to_string().parse().unwrap_or(number.into())
}

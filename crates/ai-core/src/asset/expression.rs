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
    pub struct Seconds(WrittenSeconds);

    #[serde(untagged)]
    enum WrittenSeconds {
        Between([Expression; 2]),
        Exactly(Expression),
    }
}

impl Expression {
    /// `null`, which clears the key that it is written to.
    pub const NULL: Self = Self(Written::Null);
}

impl Seconds {
    /// `forever`, for a `wait`, a `cooldown` or a `resume`.
    pub fn forever() -> Self {
        "forever".into()
    }
}

macro_rules! from {
    ($($value:ident: $type:ty => $expression:expr,)*) => {$(
        impl From<$type> for Expression {
            fn from($value: $type) -> Self {
                $expression
            }
        }
    )*};
}

from! {
    text: &str => text.to_owned().into(),
    text: String => Self(Written::Text(text)),
    value: bool => Self(Written::Bool(value)),
    number: i32 => Self(Written::Integer(number.into())),
    // JSON would turn NaN and infinity into `null`, so they go as text, which the loader refuses.
    number: f64 => if number.is_finite() { Self(Written::Number(number)) } else { number.to_string().into() },
    number: f32 => as_written(number).into(),
    point: [f32; 3] => Self(Written::Point(point.map(as_written))),
    point: Vec3 => point.to_array().into(),
}

impl<T: Into<Expression>> From<T> for Seconds {
    fn from(seconds: T) -> Self {
        Self(WrittenSeconds::Exactly(seconds.into()))
    }
}

impl<T: Into<Expression>> From<[T; 2]> for Seconds {
    fn from(range: [T; 2]) -> Self {
        Self(WrittenSeconds::Between(range.map(Into::into)))
    }
}

/// 0.1 rather than 0.10000000149.
fn as_written(number: f32) -> f64 {
    number.to_string().parse().unwrap_or(number.into())
}

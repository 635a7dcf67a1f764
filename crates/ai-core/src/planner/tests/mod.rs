mod exhaustive;
mod fixture;
mod plans;

mod exhaustive;
mod explanations;
mod fixture;
mod plans;

//! Positions in a 2D or a 3D game.

use ai_core::{Axis, Vec3};
use anyhow::{Context, Result, ensure};
use godot::prelude::*;

#[derive(Clone, Copy, PartialEq)]
pub enum Space {
    /// The canvas is the ground, and Z is up.
    Flat,
    Solid,
}

impl Space {
    pub fn up(self) -> Axis {
        match self {
            Self::Flat => Axis::Z,
            Self::Solid => Axis::Y,
        }
    }

    pub fn vector_name(self) -> &'static str {
        match self {
            Self::Flat => "Vector2",
            Self::Solid => "Vector3",
        }
    }

    pub fn point(self, given: &Variant) -> Result<Vec3> {
        let point = match self {
            Self::Flat => given.try_to_relaxed::<Vector2>().ok().map(on_ground),
            Self::Solid => given.try_to_relaxed::<Vector3>().ok().map(in_space),
        };
        point
            .with_context(|| format!("a position in this world is a {}, and not {given}", self.vector_name()))
    }

    pub fn to_variant(self, point: impl Into<Vec3>) -> Variant {
        let Vec3 { x, y, z } = point.into();
        match self {
            Self::Flat => Vector2::new(x, y).to_variant(),
            Self::Solid => Vector3::new(x, y, z).to_variant(),
        }
    }

    /// Its position and its facing.
    pub fn pose_of(self, node: &Gd<Node>) -> Result<(Vec3, Vec3)> {
        ensure!(node.is_inside_tree(), "{} has no position, since it is not in the tree", node.get_name());
        let (pose, wanted) = match self {
            Self::Flat => (node.clone().try_cast::<Node2D>().ok().map(|node| pose_2d(&node)), "Node2D"),
            Self::Solid => (node.clone().try_cast::<Node3D>().ok().map(|node| pose_3d(&node)), "Node3D"),
        };
        pose.with_context(|| {
            format!("{} has no position in this world, since it is no {wanted}", node.get_name())
        })
    }
}

// A node that is scaled to nothing, as while it pops in, faces the way that an unturned one does.

pub fn pose_2d(node: &Node2D) -> (Vec3, Vec3) {
    let transform = node.get_global_transform();
    (on_ground(transform.origin), on_ground(transform.a).normalize_or(Vec3::X))
}

pub fn pose_3d(node: &Node3D) -> (Vec3, Vec3) {
    let transform = node.get_global_transform();
    (in_space(transform.origin), in_space(-transform.basis.col_c()).normalize_or(Vec3::NEG_Z))
}

fn on_ground(vector: Vector2) -> Vec3 {
    Vec3::new(vector.x, vector.y, 0.0)
}

pub fn in_space(vector: Vector3) -> Vec3 {
    Vec3::from_array(vector.to_array())
}

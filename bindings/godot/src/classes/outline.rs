use ai_core::Vec3;
use godot::prelude::*;

use crate::host::{Outline, in_space};

/// Gathers polygons, and gives both ends of each line that shows them from above. It is the addon's own.
#[derive(GodotClass)]
#[class(init)]
pub struct WilyOutline {
    outline: Outline,
}

#[godot_api]
impl WilyOutline {
    #[func]
    fn add_polygon_2d(&mut self, corners: PackedVector2Array) {
        let corners = corners.as_slice().iter().map(|corner| Vec3::new(corner.x, 0.0, corner.y));
        self.outline.add_polygon(&Vec::from_iter(corners));
    }

    #[func]
    fn add_polygon_3d(&mut self, corners: PackedVector3Array) {
        self.outline.add_polygon(&Vec::from_iter(corners.as_slice().iter().copied().map(in_space)));
    }

    /// Three corners for each.
    #[func]
    fn add_faces(&mut self, corners: PackedVector3Array) {
        for face in corners.as_slice().as_chunks().0 {
            self.outline.add_face(face.map(in_space));
        }
    }

    #[func]
    fn get_lines_2d(&self) -> PackedVector2Array {
        self.outline.lines().into_iter().flatten().map(|end| Vector2::new(end.x, end.z)).collect()
    }

    #[func]
    fn get_lines_3d(&self) -> PackedVector3Array {
        self.outline.lines().into_iter().flatten().map(|end| Vector3::from_array(end.to_array())).collect()
    }
}

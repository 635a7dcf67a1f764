//! Children that hear from the engine when their parents move, so that a body at rest costs nothing.

use std::rc::Rc;

use ai_core::EntityId;
use godot::classes::notify::{CanvasItemNotification, Node3DNotification};
use godot::prelude::*;

use crate::host::{Host, Space, pose_2d, pose_3d};

pub fn tracker(host: Rc<Host>, entity: EntityId) -> Gd<Node> {
    match host.space {
        Space::Flat => {
            let mut node = Gd::from_init_fn(|base| WilyTracker2D { host, entity, base }).upcast::<Node2D>();
            node.set_notify_transform(true);
            node.upcast()
        }
        Space::Solid => {
            let mut node = Gd::from_init_fn(|base| WilyTracker3D { host, entity, base }).upcast::<Node3D>();
            node.set_notify_transform(true);
            node.upcast()
        }
    }
}

#[derive(GodotClass)]
#[class(no_init, internal, base = Node2D)]
struct WilyTracker2D {
    host: Rc<Host>,
    entity: EntityId,
    base: Base<Node2D>,
}

#[godot_api]
impl INode2D for WilyTracker2D {
    fn on_notification(&mut self, what: CanvasItemNotification) {
        if what == CanvasItemNotification::TRANSFORM_CHANGED {
            self.host.note_move(self.entity, pose_2d(&self.base()));
        }
    }
}

#[derive(GodotClass)]
#[class(no_init, internal, base = Node3D)]
struct WilyTracker3D {
    host: Rc<Host>,
    entity: EntityId,
    base: Base<Node3D>,
}

#[godot_api]
impl INode3D for WilyTracker3D {
    fn on_notification(&mut self, what: Node3DNotification) {
        if what == Node3DNotification::TRANSFORM_CHANGED {
            self.host.note_move(self.entity, pose_3d(&self.base()));
        }
    }
}

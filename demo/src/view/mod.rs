//! The viewer: every scene in a window or on a web page, drawn with egui from the same draw
//! lists as its PNGs.
//!
//! | file | does |
//! |---|---|
//! | `host` | owns the running scene, applies the user's actions, and returns a snapshot |
//! | `worker` | runs the host on its own thread, so that a slow step does not freeze the window |
//! | `session` | holds the user's choices for one scene, and converts real time to fixed steps |
//! | `controls` | the side bar and the captions |
//! | `inspector` | the panel of the selected agent |
//! | `viewport` | lays out the panels, under a camera that pans and zooms |
//! | `shape_painter` | draws shapes with egui |
//! | `mouse` | turns clicks and drags on the picture into actions |

mod controls;
mod host;
mod inspector;
mod mouse;
mod session;
mod shape_painter;
mod viewport;
mod worker;

use anyhow::Result;
use eframe::egui::{self, CentralPanel, Frame, Panel, ScrollArea, Sense, Ui};

use crate::picture::colour::BACKGROUND;
use crate::runner::{Registration, Setup};
use mouse::Mouse;
use session::Session;
use shape_painter::{Textures, colour32};
use viewport::Viewport;

pub struct Viewer {
    /// The scene that the command line named, and the flags that apply to it.
    first: (&'static Registration, Setup),
    pub session: Session,
    mouse: Mouse,
    textures: Textures,
    /// Whether the side bar is open. Until the user chooses, it is on a wide screen.
    shows_controls: Option<bool>,
}

const SIDE_BAR_WIDTH: f32 = 285.0;
/// On a narrower screen the side bar begins folded.
const WIDE_SCREEN: f32 = 900.0;

pub fn creator(app: impl eframe::App + 'static) -> eframe::AppCreator<'static> {
    Box::new(|creation| {
        creation.egui_ctx.set_theme(egui::Theme::Dark);
        // A floating scroll bar is hidden until the pointer finds it.
        creation
            .egui_ctx
            .all_styles_mut(|style| style.spacing.scroll = egui::style::ScrollStyle::solid());
        Ok(Box::new(app))
    })
}

impl Viewer {
    /// Fails if the scene cannot start with this setup.
    pub fn new(scene: &'static Registration, setup: Setup) -> Result<Self> {
        let seed = (scene.open)(&setup)?.seed();
        let setup = Setup { seed: Some(seed), ..setup };
        let session = Session::new(scene, setup.clone());
        let (mouse, textures) = Default::default();
        Ok(Self { first: (scene, setup), session, mouse, textures, shows_controls: None })
    }

    #[cfg(not(target_arch = "wasm32"))]
    pub fn open_window(self) -> Result<()> {
        let viewport = egui::ViewportBuilder::default().with_inner_size([1400.0, 860.0]);
        let options = eframe::NativeOptions { viewport, ..Default::default() };
        eframe::run_native("npcraft", options, creator(self))
            .map_err(|error| anyhow::anyhow!("cannot open a window: {error}"))
    }

    fn switch_to(&mut self, scene: &'static Registration) {
        let (first, setup) = &self.first;
        let is_first = scene.about.name == first.about.name;
        self.session = Session::new(scene, if is_first { setup.clone() } else { Setup::default() });
        self.mouse = Mouse::default();
    }

    fn show_picture(&mut self, ui: &mut Ui) {
        let (response, painter) = ui.allocate_painter(ui.available_size(), Sense::click_and_drag());
        let Session { snapshot: Some(snapshot), camera, hidden_layers, actions, .. } =
            &mut self.session
        else {
            return;
        };
        let viewport = Viewport::new(&snapshot.list, response.rect, *camera);
        viewport.paint(&painter, snapshot, hidden_layers, &mut self.textures);
        self.mouse.respond(&response, &painter, &viewport, snapshot, camera, actions);
    }
}

impl eframe::App for Viewer {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.session.receive(ui.ctx());
        let shows_controls = self.shows_controls.unwrap_or(ui.available_width() >= WIDE_SCREEN);
        if shows_controls {
            Panel::left("controls").exact_size(SIDE_BAR_WIDTH).resizable(false).show(ui, |ui| {
                ScrollArea::vertical().show(ui, |ui| {
                    if ui.button("Hide controls").clicked() {
                        self.shows_controls = Some(false);
                    }
                    if let Some(scene) = controls::scenes(ui, self.session.scene) {
                        self.switch_to(scene);
                    }
                    controls::scene_controls(ui, &mut self.session, &mut self.mouse);
                });
            });
        } else {
            Panel::top("folded controls").show(ui, |ui| {
                ui.horizontal(|ui| {
                    if ui.button("Controls").clicked() {
                        self.shows_controls = Some(true);
                    }
                    controls::time_buttons(ui, &mut self.session);
                });
            });
        }
        CentralPanel::no_frame().frame(Frame::NONE.fill(colour32(BACKGROUND))).show(ui, |ui| {
            // On a phone, an open side bar leaves room only for the picture.
            if ui.available_width() >= SIDE_BAR_WIDTH {
                controls::captions(ui, &self.session);
            }
            inspector::show(ui, &mut self.session);
            let picture = ui.available_rect_before_wrap();
            self.show_picture(ui);
            controls::notice(ui, &self.session, picture);
        });
        self.session.send(ui.ctx());
    }
}

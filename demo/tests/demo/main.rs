//! Tests that drive the real `npcraft` program.

mod all_scenes;
mod ants;
mod arena;
mod battle;
mod connect4;
mod crowd_orders;
mod crowds;
mod forage;
mod formations;
mod height_maps;
mod meshes;
mod old_saves;
mod outputs;
mod path;
mod plan;
mod program;
mod reference_data;
mod same_bits;
mod saves;
mod scenes;
mod score;
mod settings;
mod stealth;
mod tiled_maps;
mod tree;

//! Golden hashes of the cells that an asymmetric tile blocks, under every flip, alignment and orientation.

use npcraft_pathfinding::ivec2;
use npcraft_pathfinding::tmx::{self, Rules};

use crate::golden::Golden;

/// A map of 12 × 12 cells, with a large tile whose collision shape is a triangle: once in a layer, and once as an object.
fn map(orientation: &str, tileset: &str, flips: u32) -> String {
    let gid = 1 | flips << 28;
    let tiles =
        Vec::from_iter((0..144).map(|cell| if cell == 65 { gid } else { 0 }.to_string())).join(",");
    format!(
        r#"<map version="1.10" {orientation} width="12" height="12" tilewidth="16" tileheight="12">
<tileset firstgid="1" name="t" tilewidth="64" tileheight="40" tilecount="1" columns="1" {tileset}>
<tileoffset x="5" y="-3"/><image source="t.png" width="64" height="40"/>
<tile id="0"><objectgroup><object id="1" x="2" y="3"><polygon points="0,0 58,4 6,33"/></object></objectgroup></tile></tileset>
<layer name="a" width="12" height="12"><data encoding="csv">{tiles}</data></layer>
<objectgroup name="b"><object id="2" gid="{}" x="70" y="100" width="50" height="45" rotation="{}"/></objectgroup></map>"#,
        gid & 0xc000_0001,
        20 * flips
    )
}

#[test]
fn transformed_tiles_end_on_their_golden_hashes() {
    let hexagonal = r#"orientation="hexagonal" hexsidelength="6" staggerindex="odd" staggeraxis"#;
    let orientations = [
        r#"orientation="orthogonal""#.into(),
        r#"orientation="isometric""#.into(),
        format!("{hexagonal}='x'"),
        format!("{hexagonal}='y'"),
    ];
    let alignments =
        "unspecified topleft top topright left center right bottomleft bottom bottomright"
            .split(' ');
    let tilesets = alignments
        .map(|name| format!("objectalignment='{name}'"))
        .chain(["tilerendersize='grid'".into(), "fillmode='preserve-aspect-fit'".into()]);
    let mut golden = Golden::default();
    for (number, tileset) in (0..).zip(tilesets) {
        for (orientation, flips) in orientations
            .iter()
            .flat_map(|orientation| (0..6).map(move |more| (orientation, (number + 3 * more) % 16)))
        {
            let level = tmx::read_with("a.tmx", &Rules::default(), |_| {
                Ok(map(orientation, &tileset, flips).into())
            })
            .unwrap();
            golden.add(
                &tileset,
                Vec::from_iter(
                    (0..144).filter(|cell| level.cost(ivec2(cell % 12, cell / 12)) != Some(1.0)),
                ),
            );
        }
    }
    golden.check("tiles");
}

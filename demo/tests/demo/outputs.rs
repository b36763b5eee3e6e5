//! Pictures, and how files and results are written.

use std::fs::{self, File};
use std::io::BufReader;

use image::codecs::gif::GifDecoder;
use image::{AnimationDecoder, Frame};

use crate::program::{Folder, SCENES};

#[test]
fn a_gif_ends_on_the_picture_that_the_png_shows() {
    let folder = Folder::new();
    for scene in SCENES {
        folder.run(&format!("run {scene} --seconds 0.4 --gif run.gif --png last.png"));
        let gif = BufReader::new(File::open(folder.path("run.gif")).unwrap());
        let frames: Vec<Frame> =
            GifDecoder::new(gif).unwrap().into_frames().collect_frames().unwrap();
        assert_eq!(frames.len(), 5);
        assert!(frames[0].buffer() != frames[4].buffer());

        let (last, png) = (frames[4].buffer(), folder.picture("last.png"));
        assert_eq!(last.dimensions(), png.dimensions());
        let error = last.iter().zip(png.iter()).map(|(one, other)| one.abs_diff(*other)).max();
        assert!(error <= Some(16), "{scene}: a colour is off by {error:?}");
    }
}

#[test]
fn only_the_chosen_layers_are_drawn() {
    let folder = Folder::new();
    let shows_barriers = |layers| {
        folder.run(&format!("run city --seconds 1 --layers {layers} --png last.png"));
        folder.picture("last.png").pixels().any(|pixel| pixel.0 == [0xff, 0x5d, 0x6c, 0xff])
    };
    assert!(shows_barriers("map,barriers"));
    assert!(!shows_barriers("map,walkers"));
}

#[test]
fn a_failed_run_leaves_the_folder_as_it_was() {
    let folder = Folder::new();
    folder.write("old.csv", "old");
    let count = || fs::read_dir(folder.path("")).unwrap().count();
    let before = count();
    for (flags, cause) in [
        ("--save absent/city.json", "cannot write absent/city.json"),
        ("--save .", "not a regular file"),
        ("--save new/", "names a folder"),
        ("--save ./old.csv", "two outputs"),
        ("--map hill.pgm", "height map"),
    ] {
        folder.fails(
            &format!("run city --seconds 0.1 --trace old.csv --gif new.gif {flags}"),
            &[cause],
        );
        assert_eq!((folder.read("old.csv").as_str(), count()), ("old", before));
    }
}

#[cfg(unix)]
#[test]
fn a_link_is_written_through() {
    let folder = Folder::new();
    folder.write("real.csv", "old");
    std::os::unix::fs::symlink("real.csv", folder.path("link.csv")).unwrap();
    folder.run("run terrain --map hill.pgm --trace link.csv");
    assert_eq!(folder.read("real.csv"), "time,id,kind,x,y\n");
}

#[test]
fn a_closed_pipe_is_no_error() {
    let folder = Folder::new();
    for arguments in ["run city --seconds 0", "path yard.map --scen yard.scen --json"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = folder.command(arguments).stdout(writer).output().unwrap();
        assert!(output.status.success(), "{output:?}");
    }
}

#[test]
fn view_says_that_there_is_no_window() {
    Folder::new().fails("view terrain", &["no window", "npcraft run terrain --gif"]);
}

//! The model that the command ranks with when it is given none.

use std::io::BufReader;
use std::path::Path;

use realrank::{ImportOptions, Model, Result};

pub const DESCRIPTION: &str = "English, for the English Resource Grammar of July 2007";

pub fn model() -> Result<Model> {
    let text = liblzma::bufread::XzDecoder::new(&include_bytes!("starter.mem.xz")[..]);
    let name = Path::new("the starter model");
    Ok(Model::import_from(Box::new(BufReader::new(text)), name, &ImportOptions::default())?.0)
}

//! Reads a QR code from a camera's frame. Only the door page loads it: Safari has no reader of its own.
#![cfg(target_arch = "wasm32")]

/// The text of the first code in a square of RGBA pixels.
#[wasm_bindgen::prelude::wasm_bindgen]
pub fn read(side: usize, pixels: &[u8]) -> Option<String> {
    // Green carries most of the brightness.
    let mut image = rqrr::PreparedImage::prepare_from_greyscale(side, side, |x, y| pixels[(y * side + x) * 4 + 1]);
    image.detect_grids().iter().find_map(|grid| Some(grid.decode().ok()?.1))
}

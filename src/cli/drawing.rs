//! Pictures in the terminal. They can be read without colour too.

use anstyle::{Color, RgbColor, Style};
use playsheet::{Picture, Rgb, Tile};

pub fn draw(picture: &Picture) -> String {
    let width = picture.rows.iter().flatten().map(|tile| tile.text.chars().count()).max().unwrap_or(0).max(2);
    picture.rows.iter().map(|row| row.iter().map(|tile| draw_tile(tile, width)).collect::<String>() + "\n").collect()
}

fn draw_tile(tile: &Tile, width: usize) -> String {
    let Some(fill) = tile.fill else { return format!("{:>width$} ", tile.text) };
    let style = Style::new().bg_color(Some(colour(fill))).fg_color(Some(colour(tile.font)));
    let text = if tile.text.is_empty() { "·" } else { &tile.text };
    format!("{style}{text:>width$}{}{style:#}", if tile.marked { '*' } else { ' ' })
}

fn colour(rgb: Rgb) -> Color {
    let [red, green, blue] = rgb.channels();
    RgbColor(red, green, blue).into()
}

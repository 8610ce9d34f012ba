//! Looking rows up in a table, a thread for each value.

use burn_cubecl::CubeRuntime;
use cubecl::prelude::*;

use super::words::{FOURS, Words, code};
use super::{Buffer, grid};
use crate::kernels::BLOCK;

pub fn floats<R: CubeRuntime>(table: &Buffer<R>, ids: &Buffer<R>, onto: Option<Buffer<R>>) -> Buffer<R> {
    let (output, (count, threads)) = (ids.empty(ids.rows, table.columns), grid(table.columns, ids.rows));
    let lookup = lookup(ids, onto, table.columns);
    // SAFETY: ids are rows of the table, as loading a model makes sure, and the kernel keeps to its columns.
    unsafe {
        from_floats::launch_unchecked(&ids.tensor.client, count, threads, table.argument(), lookup, output.argument())
    };
    output
}

pub fn packed<R: CubeRuntime>(table: &Words<R>, ids: &Buffer<R>, onto: Option<Buffer<R>>) -> Buffer<R> {
    let [_, columns] = table.shape;
    let (output, (count, threads)) = (ids.empty(ids.rows, columns), grid(columns, ids.rows));
    // SAFETY: as above.
    unsafe {
        from_packed::launch_unchecked(
            &ids.tensor.client,
            count,
            threads,
            table.codes.clone().into_array_arg(),
            table.scales.clone().into_array_arg(),
            table.padded_rows(),
            lookup(ids, onto, columns),
            output.argument(),
            table.bits,
        );
    }
    output
}

#[derive(CubeLaunch, CubeType)]
struct Lookup {
    ids: Array<u32>,
    onto: Array<f32>,
    adds: u32,
    columns: usize,
}

fn lookup<R: CubeRuntime>(ids: &Buffer<R>, onto: Option<Buffer<R>>, columns: usize) -> LookupLaunch<R> {
    let adds = onto.is_some().into();
    LookupLaunch::new(ids.argument(), ids.or_unused(onto).argument(), adds, columns)
}

#[cube(launch_unchecked)]
fn from_floats(table: &Array<f32>, lookup: &Lookup, output: &mut Array<f32>) {
    let column = ABSOLUTE_POS_X as usize;
    if column < lookup.columns {
        let id = lookup.ids[CUBE_POS_Y as usize] as usize;
        store(table[id * lookup.columns + column], lookup, output);
    }
}

#[cube(launch_unchecked)]
fn from_packed(
    codes: &Array<Vector<i32, Const<1>>>,
    scales: &Array<f32>,
    rows: usize,
    lookup: &Lookup,
    output: &mut Array<f32>,
    bits: usize,
) {
    let column = ABSOLUTE_POS_X as usize;
    if column < lookup.columns {
        let id = lookup.ids[CUBE_POS_Y as usize] as usize;
        let block = column / BLOCK;
        let four = column / 4 % FOURS;
        let word = codes[(block * bits + four % bits) * rows + id];
        store(f32::cast_from(code(word, column % 4, four / bits, bits)) * scales[block * rows + id], lookup, output);
    }
}

#[cube]
fn store(value: f32, lookup: &Lookup, output: &mut Array<f32>) {
    let place = CUBE_POS_Y as usize * lookup.columns + ABSOLUTE_POS_X as usize;
    let mut sum = value;
    if lookup.adds == 1 {
        sum += lookup.onto[place];
    }
    output[place] = sum;
}

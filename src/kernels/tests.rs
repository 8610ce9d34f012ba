//! Every tuned kernel against its plain version, on awkward shapes and on each backend at hand.

use burn::backend::{Autodiff, Flex};
use burn::prelude::*;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::crf::{self, Chain};
use super::update::{AdamW, Updates, plain_adamw};
use super::*;

/// Rows, depth and outputs: under, at and over the edges of tiles, blocks and panels.
const PRODUCTS: [[usize; 3]; 7] =
    [[1, 4, 4], [5, 36, 12], [7, 64, 64], [13, 100, 68], [50, 160, 132], [9, 772, 8], [133, 72, 136]];

/// Heads, their width, and the lengths of a batch.
const ATTENTIONS: [(usize, usize, &[usize]); 6] =
    [(1, 4, &[1]), (2, 6, &[3, 1, 7]), (3, 16, &[70, 17]), (2, 64, &[33]), (2, 12, &[2, 1, 131, 3]), (1, 128, &[9])];

/// An LSTM's units in each direction, and the lengths of a batch.
const RECURRENCES: [(usize, &[usize]); 3] = [(2, &[1]), (6, &[3, 1, 7]), (70, &[5, 12])];

pub(super) fn random(shape: [usize; 2], seed: u64) -> Matrix {
    let mut generator = ChaCha8Rng::seed_from_u64(seed);
    Matrix { shape, values: (0..shape[0] * shape[1]).map(|_| generator.random_range(-1.0..1.0)).collect() }
}

pub(super) fn on<B: Backend>(matrix: &Matrix) -> Tensor<B, 2> {
    matrix.clone().into_tensor(&Default::default())
}

/// `tolerance` is a share of the largest expected value.
#[track_caller]
pub(super) fn assert_close<A: Backend, B: Backend>(found: Tensor<A, 2>, expected: Tensor<B, 2>, tolerance: f32) {
    let (found, expected) =
        (pollster::block_on(Matrix::read(found)).unwrap(), pollster::block_on(Matrix::read(expected)).unwrap());
    assert_eq!(found.shape, expected.shape);
    let limit = tolerance * expected.values.iter().fold(1e-3, |most, value| value.abs().max(most));
    for (index, (value, wanted)) in found.values.iter().zip(&expected.values).enumerate() {
        assert!((value - wanted).abs() <= limit, "{value} is not {wanted}, at {index} of {:?}", found.shape);
    }
}

/// A weight in each form, with the floats that it stands for.
fn forms<B: Inference>(matrix: &Matrix, purpose: Purpose<B::Variant>) -> [(Weight<B>, Matrix); 3] {
    let [four, eight] = [Bits::Four, Bits::Eight].map(|bits| {
        let packed = Packed::quantize(matrix, bits, None);
        (Weight::Packed(B::load_packed(packed.clone(), purpose, &Default::default())), packed.unpack())
    });
    [(Weight::Float(on(matrix)), matrix.clone()), four, eight]
}

fn endings<B: Backend>(residual: &Matrix) -> [Epilogue<B>; 3] {
    [Epilogue::Nothing, Epilogue::Gelu, Epilogue::Add(on(residual))]
}

fn embed<B: Inference>() {
    let ids = [4, 0, 69, 4];
    for columns in [4, 36, 96] {
        let onto = random([ids.len(), columns], 1);
        for (table, floats) in forms::<B>(&random([70, columns], 2), Purpose::Table) {
            for onto in [None, Some(&onto)] {
                let expected = plain::embed::<Flex>(on(&floats), indices(ids, &Default::default()), onto.map(on));
                assert_close(B::embed(&table, indices(ids, &Default::default()), onto.map(on)), expected, 1e-6);
            }
        }
    }
}

/// The tolerances allow for a backend that rounds its activations.
fn project<B: Inference>(float_tolerance: f32, packed_tolerance: impl Fn(B::Variant) -> f32) {
    // The last has a GPU's large tiles, and the depth of two blocks.
    for [rows, depth, outputs] in PRODUCTS.into_iter().chain([[6, 32, 3], [1030, 40, 776]]) {
        let [input, bias, residual] = [[rows, depth], [1, outputs], [rows, outputs]].map(|shape| random(shape, 3));
        for (index, variant) in B::variants(&Default::default()).into_iter().enumerate() {
            let forms = forms::<B>(&random([outputs, depth], 4), Purpose::Product(variant));
            let tolerances = [float_tolerance, packed_tolerance(variant), packed_tolerance(variant)];
            for ((weight, floats), tolerance) in forms.into_iter().zip(tolerances).skip(index.min(1)) {
                let endings = endings(&residual).into_iter().zip(endings(&residual));
                for (then, plain_then) in endings.skip(if rows > 1000 { 2 } else { 0 }) {
                    let expected = plain::linear::<Flex>(on(&input), on(&floats), on(&bias), plain_then);
                    assert_close(B::project(on(&input), &weight, on(&bias), then), expected, tolerance);
                }
            }
        }
    }
}

fn attend<B: Inference>() {
    for (heads, width, lengths) in ATTENTIONS {
        let qkv = random([lengths.iter().sum(), 3 * heads * width], 5);
        let expected = plain::attention::<Flex>(on(&qkv) * 3.0, heads, &Sequences::new(lengths, &Default::default()));
        assert_close(B::attend(on(&qkv) * 3.0, heads, &Sequences::new(lengths, &Default::default())), expected, 1e-5);
    }
}

fn normalize<B: Inference>() {
    for [rows, columns, _] in PRODUCTS {
        let (input, gain, bias) = (random([rows, columns], 6), random([1, columns], 7), random([1, columns], 8));
        let expected = plain::layer_norm::<Flex>(on(&input) + 10.0, on(&gain), on(&bias), 1e-12);
        assert_close(B::normalize(on(&input) + 10.0, on(&gain), on(&bias), 1e-12), expected, 1e-4);
    }
}

fn recur<B: Inference>() {
    for (units, lengths) in RECURRENCES {
        let (gates, weight) = (random([lengths.iter().sum(), 8 * units], 13), random([8 * units, units], 14));
        let expected = plain::recurrence::<Flex>(
            on(&gates),
            on(&weight),
            &Sequences::new(lengths, &Default::default()),
            plain::product,
        );
        assert_close(B::recur(on(&gates), on(&weight), &Sequences::new(lengths, &Default::default())), expected, 1e-4);
    }
}

fn decode<B: Inference>() {
    let lengths = [1, 2, 510, 9];
    for (tags, span_bias) in [(3, 0.0), (3, 2.0), (9, 0.0)] {
        let (mut emissions, transitions) = (random([lengths.iter().sum(), tags], 9), random([tags + 2, tags], 10));
        emissions.values.iter_mut().for_each(|score| *score *= 4.0);
        let words = Sequences::new(&lengths, &Default::default());
        let chains = words.ranges.iter().map(|rows| Chain {
            emissions: &emissions.values[rows.start * tags..rows.end * tags],
            transitions: &transitions.values,
            tags,
        });
        let values =
            chains.flat_map(|chain| chain.decode(span_bias)).flat_map(|word| [word.tag as f32, word.score]).collect();
        let expected = Matrix { shape: [emissions.shape[0], 2], values };
        assert_close(B::decode(on(&emissions), on(&transitions), &words, span_bias), on::<Flex>(&expected), 1e-4);
    }
}

#[test]
fn cpu_kernels_equal_the_plain_ones() {
    embed::<Flex>();
    project::<Flex>(1e-5, |_| 2e-2);
    attend::<Flex>();
    normalize::<Flex>();
    recur::<Flex>();
    decode::<Flex>();
}

#[cfg(any(feature = "wgpu", feature = "cuda"))]
fn gpu_kernels<B: Inference<Variant = gpu::Variant> + Updates>(float_tolerance: f32)
where
    Autodiff<B>: Kernels,
{
    embed::<B>();
    project::<B>(float_tolerance, |variant| match variant {
        gpu::Variant::F32 => 1e-5,
        gpu::Variant::PackedDot => 2e-2,
        _ => 5e-3,
    });
    attend::<B>();
    normalize::<B>();
    recur::<B>();
    decode::<B>();
    gradients::<B>(10.0 * float_tolerance);
    optimizer::<B>();
}

#[test]
#[cfg(feature = "wgpu")]
fn wgpu_kernels_equal_the_plain_ones() {
    assert!(burn_wgpu::Wgpu::<f32>::variants(&Default::default()).contains(&gpu::Variant::PackedDot));
    gpu_kernels::<burn_wgpu::Wgpu>(1e-5);
}

#[test]
#[cfg(feature = "cuda")]
#[ignore = "needs an NVIDIA GPU"]
fn cuda_kernels_equal_the_plain_ones() {
    // TF32 has 10 bits after the point.
    gpu_kernels::<burn::backend::Cuda>(1e-3);
    products_in_bf16::<burn::backend::Cuda>();
}

type Tracked<B> = Tensor<Autodiff<B>, 2>;

/// The gradient by each of some random inputs, and then the output.
fn differentiate<B: Backend, const N: usize>(
    shapes: [[usize; 2]; N],
    operation: impl Fn([Tracked<B>; N]) -> Tracked<B>,
) -> Vec<Tensor<B, 2>> {
    let inputs: [Tracked<B>; N] = std::array::from_fn(|index| on(&random(shapes[index], index as u64)).require_grad());
    let output = operation(inputs.clone());
    let gradients = (output.clone() * on(&random(output.dims(), 11))).sum().backward();
    inputs.map(|input| input.grad(&gradients).unwrap()).into_iter().chain([output.inner()]).collect()
}

/// Compares outputs, and gradients with those that burn derives for the plain version.
#[track_caller]
fn assert_same_gradients<B: Backend, const N: usize>(
    shapes: [[usize; 2]; N],
    tolerance: f32,
    tuned: impl Fn([Tracked<B>; N]) -> Tracked<B>,
    plain: impl Fn([Tracked<Flex>; N]) -> Tracked<Flex>,
) {
    for (found, expected) in differentiate(shapes, tuned).into_iter().zip(differentiate(shapes, plain)) {
        assert_close(found, expected, tolerance);
    }
}

fn sequences<B: Backend>(lengths: &[usize]) -> Sequences<B> {
    Sequences::new(lengths, &Default::default())
}

fn gradients<B: Backend>(product_tolerance: f32)
where
    Autodiff<B>: Kernels,
{
    for [rows, depth, outputs] in PRODUCTS.into_iter().chain([[70, 32, 3]]) {
        let residual = random([rows, outputs], 12);
        for ending in 0..3 {
            assert_same_gradients::<B, _>(
                [[rows, depth], [outputs, depth], [1, outputs]],
                product_tolerance,
                |[input, weight, bias]| {
                    Kernels::project(input, &Weight::Float(weight), bias, endings(&residual)[ending].clone())
                },
                |[input, weight, bias]| plain::linear(input, weight, bias, endings(&residual)[ending].clone()),
            );
        }
        assert_same_gradients::<B, _>(
            [[rows, depth], [1, depth], [1, depth]],
            1e-4,
            |[input, gain, bias]| Kernels::normalize(input, gain, bias, 1e-12),
            |[input, gain, bias]| plain::layer_norm(input, gain, bias, 1e-12),
        );
    }
    for [rows, table] in [[1, 1], [200, 3], [40, 300], [700, 300]] {
        let ids = || (0..rows).map(|row| row * row % table);
        assert_same_gradients::<B, _>(
            [[table, 8], [rows, 8]],
            1e-5,
            |[table, onto]| Kernels::embed(&Weight::Float(table), indices(ids(), &Default::default()), Some(onto)),
            |[table, onto]| plain::embed(table, indices(ids(), &Default::default()), Some(onto)),
        );
    }
    for (heads, width, lengths) in ATTENTIONS {
        assert_same_gradients::<B, _>(
            [[lengths.iter().sum(), 3 * heads * width]],
            1e-4,
            |[qkv]| Kernels::attend(qkv, heads, &sequences(lengths)),
            |[qkv]| plain::attention(qkv, heads, &sequences(lengths)),
        );
    }
    for (units, lengths) in RECURRENCES {
        assert_same_gradients::<B, _>(
            [[lengths.iter().sum(), 8 * units], [8 * units, units]],
            product_tolerance,
            |[gates, weight]| Kernels::recur(gates, weight, &sequences(lengths)),
            |[gates, weight]| plain::recurrence(gates, weight, &sequences(lengths), plain::product),
        );
    }
}

fn optimizer<B: Updates>() {
    let step = AdamW { rate: 0.1, weight_decay: 0.1, gradient_scale: 0.5, step: 3 };
    for shape in [[300, 301], [500, 304]] {
        let [weight, mean, square, gradient] = [1, 2, 3, 4].map(|seed| random(shape, seed));
        let found = B::adamw(on(&weight), [on(&mean), on(&square).abs()], on(&gradient), step);
        let expected = plain_adamw::<Flex>(on(&weight), [on(&mean), on(&square).abs()], on(&gradient), step);
        for (found, expected) in found.1.into_iter().zip(expected.1).chain([(found.0, expected.0)]) {
            assert_close(found, expected, 1e-5);
        }
        let small = random([1, 3], 5);
        let squares = on::<Flex>(&weight).square().sum() + on(&small).square().sum();
        assert_close(B::sum_of_squares(vec![on(&weight), on(&small)]).unsqueeze(), squares.unsqueeze(), 1e-4);
    }
}

#[test]
fn cpu_gradients_equal_the_derived_ones() {
    gradients::<Flex>(5e-3);
}

#[test]
fn the_cpu_optimizer_equals_the_plain_one() {
    optimizer::<Flex>();
}

#[test]
fn dropout_zeroes_its_share_and_keeps_the_mean() {
    let mask = Flex::dropout_mask([300, 301], 0.25, 1, &Default::default());
    assert!((mask.clone().mean().into_scalar() - 1.0).abs() < 0.01);
    assert!((mask.equal_elem(0.0).float().mean().into_scalar() - 0.25).abs() < 0.01);
}

#[test]
fn quantizing_stays_within_a_step() {
    let matrix = random([9, 100], 13);
    for (bits, step) in [(Bits::Eight, 1.0 / 127.0), (Bits::Four, 1.0 / 6.0)] {
        assert_close(on::<Flex>(&Packed::quantize(&matrix, bits, None).unpack()), on::<Flex>(&matrix), step);
    }
    assert_eq!(Packed::quantize(&Matrix::zeros([2, 5]), Bits::Four, None).unpack(), Matrix::zeros([2, 5]));
}

#[test]
fn feedback_keeps_products_with_likely_inputs_closer() {
    // Inputs that span 8 of their 100 dimensions, so that nearly all error can be put where none is seen.
    let inputs = on::<Flex>(&random([200, 8], 1)).matmul(on(&random([8, 100], 2)));
    let moments = pollster::block_on(Matrix::read(inputs.clone().transpose().matmul(inputs.clone()))).unwrap();
    let (matrix, feedback) = (random([9, 100], 3), Feedback::new(moments));
    for bits in [Bits::Four, Bits::Eight] {
        let [nearest, fitted] = [None, Some(&feedback)].map(|feedback| {
            let error = on::<Flex>(&Packed::quantize(&matrix, bits, feedback).unpack()) - on(&matrix);
            inputs.clone().matmul(error.transpose()).square().sum().into_scalar()
        });
        assert!(fitted < 0.2 * nearest, "{fitted} and {nearest} at {bits:?}");
    }
    let no_inputs = Feedback::new(Matrix::zeros([100, 100]));
    assert_eq!(Packed::quantize(&matrix, Bits::Four, Some(&no_inputs)), Packed::quantize(&matrix, Bits::Four, None));
}

/// Every legal path with its probability, straight from the definition.
fn brute_force(Chain { emissions, transitions, tags }: &Chain) -> Vec<(Vec<usize>, f64)> {
    let words = emissions.len() / tags;
    let paths = (0..tags.pow(words as u32))
        .map(|code| Vec::from_iter((0..words).map(|word| code / tags.pow(word as u32) % tags)));
    let continues_own_label = |path: &Vec<usize>| {
        let label = |tag: usize| tag.checked_sub(1).map(|tag| tag / 2);
        (0..words).all(|word| {
            path[word] == 0 || path[word] % 2 == 1 || (word > 0 && label(path[word - 1]) == label(path[word]))
        })
    };
    let weigh = |path: Vec<usize>| {
        let ends = transitions[tags * tags + path[0]] + transitions[(tags + 1) * tags + path[words - 1]];
        let transitions: f32 = path.windows(2).map(|pair| transitions[pair[0] * tags + pair[1]]).sum();
        let emitted: f32 = path.iter().enumerate().map(|(word, tag)| emissions[word * tags + tag]).sum();
        (path, f64::from(ends + transitions + emitted).exp())
    };
    let weighted: Vec<_> = paths.filter(continues_own_label).map(weigh).collect();
    let total: f64 = weighted.iter().map(|(_, weight)| weight).sum();
    weighted.into_iter().map(|(path, weight)| (path, weight / total)).collect()
}

#[test]
fn the_crf_equals_brute_force() {
    for seed in 0..200 {
        let (words, tags) = (1 + seed % 5, crf::tag_count(1 + seed % 2));
        let (mut emissions, transitions) =
            (random([words, tags], seed as u64).values, random([tags + 2, tags], 1000 + seed as u64).values);
        // I is favoured, also where it is illegal.
        emissions.iter_mut().skip(2).step_by(tags).for_each(|score| *score += (seed % 3) as f32);
        let chain = Chain { emissions: &emissions, transitions: &transitions, tags };
        let paths = brute_force(&chain);
        let share = |has: &dyn Fn(&[usize]) -> bool| {
            paths.iter().filter(|(path, _)| has(path)).map(|(_, share)| share).sum::<f64>()
        };

        let (best, decoded) = (&paths.iter().max_by(|a, b| a.1.total_cmp(&b.1)).unwrap().0, chain.decode(0.0));
        assert_eq!(&Vec::from_iter(decoded.iter().map(|word| word.tag)), best);
        for start in (0..words).filter(|&word| best[word] % 2 == 1) {
            let inside = best[start] + 1;
            let end = (start + 1..words).find(|&word| best[word] != inside).unwrap_or(words);
            let expected = share(&|path| path[start..end] == best[start..end] && path.get(end) != Some(&inside));
            assert!((f64::from(decoded[start].score) - expected).abs() < 1e-5);
        }

        let (gold, probability) = &paths[seed % paths.len()];
        let (loss, slopes) = chain.loss(&crf::Usage::of(gold, tags));
        assert!((loss + probability.ln()).abs() < 1e-5);
        let (teacher, teacher_transitions) =
            (random([words, tags], 2000 + seed as u64).values, random([tags + 2, tags], 3000 + seed as u64).values);
        let teacher = Chain { emissions: &teacher, transitions: &teacher_transitions, tags };
        let cross_entropy: f64 =
            brute_force(&teacher).iter().zip(&paths).map(|((_, taught), (_, own))| -taught * own.ln()).sum();
        assert!((chain.loss(&teacher.expected().0).0 - cross_entropy).abs() < 1e-4);
        for (index, &slope) in slopes.values().enumerate() {
            let mut nudged = [&emissions[..], &transitions].concat();
            nudged[index] += 1e-2;
            let (emissions, transitions) = nudged.split_at(emissions.len());
            let after = brute_force(&Chain { emissions, transitions, tags })[seed % paths.len()].1;
            assert!((f64::from(slope) - (probability / after).ln() / 1e-2).abs() < 0.03);
        }
    }
}

/// The gradient reaches a 32-bit weight through its rounded copy.
#[cfg(feature = "cuda")]
fn products_in_bf16<B: Backend>()
where
    Autodiff<B>: Kernels,
{
    for [rows, depth, outputs] in PRODUCTS.into_iter().chain([[1031, 768, 2304]]) {
        assert_same_gradients::<B, _>(
            [[rows, depth], [outputs, depth], [1, outputs]],
            2e-2,
            |[input, weight, bias]| {
                Kernels::project(input, &Weight::Float(weight.cast(burn::tensor::DType::BF16)), bias, Epilogue::Nothing)
            },
            |[input, weight, bias]| plain::linear(input, weight, bias, Epilogue::Nothing),
        );
    }
}

#[test]
fn doubtful_spans_are_the_mean_of_the_paths_with_and_without_each() {
    for seed in 0..100 {
        let (words, tags) = (1 + seed % 5, crf::tag_count(1 + seed % 2));
        let zeros = vec![0.0; (words + tags + 2) * tags];
        let (emissions, transitions) = zeros.split_at(words * tags);
        let paths = brute_force(&Chain { emissions, transitions, tags });
        let path = &paths[7 * seed % paths.len()].0;
        let starts = Vec::from_iter((0..words).filter(|&word| path[word] % 2 == 1));
        let span_of = |word: usize| starts.iter().rposition(|&start| start <= word).filter(|_| path[word] != 0);
        let chance = |span: usize| ((seed + 3 * span) % 11) as f32 / 10.0;

        let mut expected = vec![0.0; zeros.len()];
        for kept in 0..1 << starts.len() {
            let is_kept = |span: usize| kept >> span & 1 == 1;
            let share: f32 =
                (0..starts.len()).map(|span| if is_kept(span) { chance(span) } else { 1.0 - chance(span) }).product();
            let own =
                Vec::from_iter((0..words).map(|word| if span_of(word).is_some_and(is_kept) { path[word] } else { 0 }));
            expected.iter_mut().zip(crf::Usage::of(&own, tags).values()).for_each(|(sum, used)| *sum += share * used);
        }
        let chances = Vec::from_iter((0..words).map(|word| span_of(word).map_or(1.0, chance)));
        let usage = crf::Usage::of_doubtful(path, &chances, tags);
        assert!(usage.values().zip(expected).all(|(got, expected)| (got - expected).abs() < 1e-5), "{path:?}");
    }
}

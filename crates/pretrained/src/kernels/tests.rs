//! Each kernel against candle's plain operations, at every vector level this processor has.

use super::*;
use candle_core::Device;
use std::cell::Cell;

thread_local! {
    /// Stands in for the processor's best level.
    pub static LEVEL: Cell<Option<Arch>> = const { Cell::new(None) };
}

/// Fixed, irregular numbers between `-size` and `size`.
fn numbers(shape: &[usize], size: f32) -> Tensor {
    let count: usize = shape.iter().product();
    let values = (0..count).map(|i| ((i * i + count) as f64).sin() as f32 * size).collect();
    Tensor::from_vec(values, shape, &Device::Cpu).unwrap()
}

fn agrees(expected: &Tensor, kernel: impl Fn() -> Result<Tensor>) -> Result<()> {
    #[cfg(target_arch = "x86_64")]
    let middle = pulp::x86::V3::try_new().map(Arch::V3);
    #[cfg(not(target_arch = "x86_64"))]
    let middle = None;
    for level in [Arch::Scalar, Arch::new()].into_iter().chain(middle) {
        LEVEL.set(Some(level));
        let gaps = (kernel()? - expected)?.flatten_all()?.to_vec1::<f32>()?;
        let wrong = gaps.iter().find(|gap| !(-2e-4..2e-4).contains(*gap));
        assert_eq!(wrong, None, "{level:?}, shape {:?}", expected.dims());
    }
    Ok(())
}

#[test]
fn a_dense_layer_is_a_product_a_sum_and_an_activation() -> Result<()> {
    for (rows, inputs, outputs) in [(1, 1, 64), (7, 147, 64), (205, 33, 192)] {
        let (x, skip) = (numbers(&[rows, inputs], 2.0), numbers(&[rows, outputs], 9.0));
        let (weight, bias) = (numbers(&[outputs, inputs], 1.0), numbers(&[outputs], 1.0));
        let layer = |activation| Dense::new(&weight, &bias, activation);
        let plain = x.matmul(&weight.t()?)?.broadcast_add(&bias)?;
        agrees(&plain, || layer(Activation::None)?.forward(&x, None))?;
        agrees(&plain.gelu_erf()?, || layer(Activation::Gelu)?.forward(&x, None))?;
        agrees(&(plain + &skip)?.relu()?, || layer(Activation::Relu)?.forward(&x, Some(&skip)))?;
    }
    Ok(())
}

#[test]
fn rows_are_normalised() -> Result<()> {
    let x = (numbers(&[5, 128], 3.0) + 10.0)?;
    let (scale, shift) = (numbers(&[128], 2.0), numbers(&[128], 0.5));
    let norm = Norm { scale: scale.to_vec1()?, shift: shift.to_vec1()?, epsilon: 1e-5 };
    agrees(&candle_nn::ops::layer_norm_slow(&x, &scale, &shift, 1e-5)?, || norm.forward(&x))
}

#[test]
fn a_token_attends_to_its_own_text() -> Result<()> {
    let (lengths, heads, head) = ([1, 16, 3, 41], 4, 16);
    // The larger size gives scores far enough apart to overflow a careless softmax.
    for size in [1.0, 8.0] {
        let qkv = numbers(&[lengths.iter().sum(), 3 * heads * head], size);
        let (mut first, mut texts) = (0, Vec::new());
        for length in lengths {
            let text = qkv.narrow(0, first, length)?.reshape((length, 3, heads, head))?;
            let text = text.permute((1, 2, 0, 3))?.contiguous()?;
            let scores = (text.get(0)?.matmul(&text.get(1)?.t()?)? / (head as f64).sqrt())?;
            let mixed = candle_nn::ops::softmax(&scores, 2)?.matmul(&text.get(2)?)?;
            texts.push(mixed.transpose(0, 1)?.reshape((length, ()))?);
            first += length;
        }
        agrees(&Tensor::cat(&texts, 0)?, || attend(&qkv, &lengths, heads))?;
    }
    Ok(())
}

#!/usr/bin/env bash
# Installs each named tool unless it is there, and says what it installs. Tools go into .tools/,
# except system packages and rustup's own components.
#
#   scripts/install.sh chromium trunk
set -euo pipefail
cd "$(dirname "$0")/.."

tools=$PWD/.tools
PATH=$tools/bin:$PATH

has() { command -v "$1" >/dev/null; }
announce() { echo "Installing $*" >&2; }
fail() {
  echo "error: $*" >&2
  exit 1
}

# from_conda NAME PACKAGE...: a conda-forge environment in .tools/NAME.
from_conda() {
  announce "${*:2} from conda-forge into .tools/$1"
  micromamba create --quiet --yes --prefix "$tools/$1" --channel conda-forge "${@:2}"
}

from_apt() {
  has apt-get || fail "$1 is missing. Install it with this system's package manager."
  local sudo=()
  [[ $EUID == 0 ]] || sudo=(sudo)
  announce "the system package $1 with apt-get"
  "${sudo[@]}" apt-get update -qq
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --yes "$1" >/dev/null
}

# from_pip NAME: a package with a program of its name, in a virtual environment of its own.
from_pip() {
  announce "$1 with pip into .tools/$1"
  python3 -m venv "$tools/$1"
  "$tools/$1/bin/pip" install --quiet --disable-pip-version-check --no-compile "$1"
  link "$1" "$1"
}

link() {
  mkdir -p "$tools/bin"
  ln -sf "../$1/bin/$2" "$tools/bin/$2"
}

install_rust() {
  has cargo || fail "Rust is missing. Install it from https://rustup.rs and run this again."
}

# rust_targets NAME VERSION TARGET...: where rustup can't add them, a whole toolchain goes into .tools/NAME.
rust_targets() {
  install_rust
  [[ -x $tools/$1/bin/cargo ]] && return
  local target missing=() targets=("${@:3}")
  for target in "${targets[@]}"; do
    [[ -d $(rustc --print target-libdir --target "$target") ]] || missing+=("$target")
  done
  [[ ${#missing[@]} == 0 ]] && return
  announce "Rust's standard library for ${missing[*]} with rustup"
  rustup target add "${missing[@]}" && return
  has micromamba || fail "rustup could not add ${missing[*]}, and micromamba is missing."
  from_conda "$1" "rust=$2" "${targets[@]/#/rust-std-}"
}

install_wasm_target() {
  rust_targets wasm-rust 1.96.0 wasm32-unknown-unknown
}

install_platform_targets() {
  rust_targets platforms-rust 1.96.0 aarch64-apple-darwin x86_64-pc-windows-msvc
}

install_arm() {
  rust_targets arm-rust 1.94.0 aarch64-unknown-linux-gnu
  has aarch64-linux-gnu-gcc || from_apt crossbuild-essential-arm64
  has qemu-aarch64 || from_apt qemu-user
}

install_trunk() {
  has trunk && [[ $(trunk --version) == "trunk 0.21."* ]] && return
  if has micromamba; then
    from_conda trunk trunk=0.21.14
    link trunk trunk
  else
    announce "trunk 0.21.14 with cargo into .tools"
    cargo install --quiet --debug --force --locked --root "$tools" trunk@0.21.14
  fi
}

install_node_modules() {
  has npm || fail "Node.js is missing. Install version 20.19 or later and run this again."
  [[ node_modules/.package-lock.json -nt package-lock.json ]] && return
  announce "the packages of package-lock.json with npm into node_modules"
  npm ci
}

install_chromium() {
  has "${CHROMIUM:-chromium}" && return
  [[ -z ${CHROMIUM:-} ]] || fail "CHROMIUM names $CHROMIUM, which is not a program."
  from_apt chromium
}

install_firefox() {
  has "${FIREFOX:-firefox-esr}" && return
  [[ -z ${FIREFOX:-} ]] || fail "FIREFOX names $FIREFOX, which is not a program."
  from_apt firefox-esr
}

install_webkit() {
  has WebKitWebDriver || from_apt webkit2gtk-driver
  has xvfb-run || from_apt xvfb
}

# Mesa's software adapter lets the native wgpu tests run on Linux without a GPU.
install_vulkan() {
  [[ $(uname) != Linux ]] || compgen -G '/usr/share/vulkan/icd.d/lvp_icd*' >/dev/null ||
    from_apt mesa-vulkan-drivers
}

# nvrtc NAME VERSION HEADERS_VERSION: NVIDIA's compiler library and headers, in .tools/NAME.
nvrtc() {
  local cuda=$tools/$1
  [[ $(uname) != Linux || -d $cuda/lib ]] && return
  announce "NVRTC $2 and the CUDA headers with pip into .tools/$1"
  python3 -m pip install --quiet --disable-pip-version-check --root-user-action ignore --upgrade \
    --no-deps --target "$cuda/wheels" nvidia-cuda-{nvrtc,nvcc}-cu12=="$2" nvidia-cuda-{runtime,cccl}-cu12=="$3"
  mkdir -p "$cuda/include"
  for package in nvcc runtime cccl; do
    cp -R "$cuda/wheels/nvidia/cuda_$package/include/." "$cuda/include"
  done
  mv "$cuda/wheels/nvidia/cuda_nvrtc/lib" "$cuda/lib"
  rm -r "$cuda/wheels"
}

# It needs no GPU, so tests can compile the CUDA kernels with it.
install_nvrtc() {
  nvrtc cuda 12.8.93 12.8.90
}

# For the GPU kit: it is half the size, and suits every driver that the command does.
install_oldest_nvrtc() {
  nvrtc cuda-oldest 12.2.140 12.2.140
}

install_shellcheck() {
  has shellcheck || from_apt shellcheck
}

install_valgrind() {
  has valgrind || from_apt valgrind
}

install_ruff() {
  has ruff || from_pip ruff
}

install_maturin() {
  has maturin || from_pip maturin
}

install_zig() {
  has zig && return
  announce "ziglang 0.17.1 with pip into .tools/zig"
  python3 -m pip install --quiet --disable-pip-version-check --root-user-action ignore --no-compile \
    --upgrade --target "$tools/zig" ziglang==0.17.1
  mkdir -p "$tools/bin"
  ln -sf ../zig/ziglang/zig "$tools/bin/zig"
}

install_mypy() {
  [[ -x $tools/bin/mypy ]] || from_pip mypy
}

install_pyspark() {
  has java || from_apt default-jre-headless
  [[ -x $tools/pyspark/bin/pyspark ]] || from_pip pyspark
}

install_cargo_fuzz() {
  has cargo-fuzz && return
  announce "cargo-fuzz with cargo into .tools"
  cargo install --quiet --locked --debug --root "$tools" cargo-fuzz
}

# PyPI's PyTorch for Linux brings gigabytes of CUDA libraries, and conda-forge's need not.
install_peers() {
  local packages=(onnx onnxruntime transformers)
  "$tools/peers/bin/python" -c 'import onnx, onnxruntime, torch, transformers' 2>/dev/null && return
  if has micromamba; then
    from_conda peers python=3.12 pytorch-cpu pip
  else
    python3 -m venv "$tools/peers"
    packages+=(torch)
  fi
  announce "${packages[*]} with pip into .tools/peers"
  "$tools/peers/bin/pip" install --quiet --disable-pip-version-check "${packages[@]}"
}

install_mdbook() {
  has mdbook && [[ $(mdbook --version) == "mdbook v0.5."* ]] && return
  if has micromamba; then
    from_conda mdbook mdbook=0.5.2
    link mdbook mdbook
  else
    announce "mdbook 0.5.2 with cargo into .tools"
    cargo install --quiet --debug --force --locked --root "$tools" mdbook@0.5.2
  fi
}

# MkDocs Material and Sphinx. The copy of the requirements tells what is installed.
install_python_generators() {
  local venv=$tools/python-generators
  cmp -s tests/sites/requirements.txt "$venv/requirements.txt" && return
  announce "the packages of tests/sites/requirements.txt with pip into .tools/python-generators"
  python3 -m venv "$venv"
  "$venv/bin/pip" install --quiet --disable-pip-version-check --no-compile -r tests/sites/requirements.txt
  link python-generators mkdocs
  link python-generators sphinx-build
  cp tests/sites/requirements.txt "$venv"
}

# conda-forge's Quarto finds its parts only in an activated environment.
install_quarto() {
  has quarto && return
  has micromamba || fail "Quarto is missing. Install it from https://quarto.org and run this again."
  from_conda quarto quarto=1.9.38
  mkdir -p "$tools/bin"
  printf '#!/usr/bin/env bash\nexec micromamba run --prefix %q %q "$@"\n' "$tools/quarto"{,/bin/quarto} >"$tools/bin/quarto"
  chmod +x "$tools/bin/quarto"
}

# VitePress and Starlight.
install_node_generators() {
  [[ tests/sites/extra/node_modules/.package-lock.json -nt tests/sites/extra/package.json ]] && return
  announce "the packages of tests/sites/extra/package.json with npm into tests/sites/extra/node_modules"
  npm install --prefix tests/sites/extra --no-package-lock --ignore-scripts --no-audit --no-fund --loglevel error
}

install_docusaurus() {
  [[ tests/sites/node_modules/.package-lock.json -nt tests/sites/package-lock.json.gz ]] && return
  announce "the packages of tests/sites/package-lock.json with npm into tests/sites/node_modules"
  # Unpacked, it would be the largest file of the repository but for the models.
  gzip -dc tests/sites/package-lock.json.gz >tests/sites/package-lock.json
  npm ci --prefix tests/sites --no-audit --no-fund --loglevel error
}

for tool in "$@"; do
  declare -F "install_${tool//-/_}" >/dev/null || fail "there is no tool called $tool."
  "install_${tool//-/_}"
done

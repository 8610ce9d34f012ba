# docs/building.md describes these targets. Build, test and lint share one profile and one set of
# features for each platform, so that nothing is compiled twice.

PORT ?= 8080
MODELS ?= models/default $(DEEP_MODEL)
PARTS ?= book start browser memory native webgpu training profile
BOOK ?= data/field-definitions/test/openstax-economics.jsonl
ROUNDS ?= 5
FUZZ_SECONDS ?= 60

SHELL := bash
export PATH := $(CURDIR)/.tools/bin:$(CURDIR)/node_modules/.bin:$(PATH)

INSTALL := scripts/install.sh
CLI := target/release/definienda
TINY_MODEL := target/tiny-model
DEEP_MODEL := target/twelve-layers

# .tools/wasm-rust exists only where rustup could not add the wasm target. It may be another version
# of Rust, hence a target folder of its own.
WASM_CARGO := PATH="$(CURDIR)/.tools/wasm-rust/bin:$$PATH" CARGO_TARGET_DIR=target/browser cargo
WASM_TARGET := --locked --target wasm32-unknown-unknown
WASM_FLAGS := $(WASM_TARGET) --profile web --no-default-features --features _wgpu-dependencies
WASM_OUT := target/browser/wasm32-unknown-unknown/web
WASM_SETTINGS := Cargo.toml Cargo.lock .cargo/config.toml prose/Cargo.toml prose/web/Cargo.toml
BINDINGS := target/browser/bindings
BINDGEN := target/bindgen/debug/bindgen

# With WASM_DRAFT=1, the package takes the WebAssembly of `make draft`.
DRAFT_OUT := target/browser/wasm32-unknown-unknown/draft
DRAFT_BINDINGS := target/browser/draft-bindings
PACKED := $(if $(WASM_DRAFT),$(DRAFT_BINDINGS),$(BINDINGS))

# Writes the rule that a target depends on the files which Cargo has just compiled for it, and on no others.
NOTE_SOURCES = sed -e 's|^[^:]*:||' -e 'h;s|^|$@:|p;g;s|$$|:|' $(WASM_OUT)/$(1).d >$@.d

# A visitor downloads one of these builds. What follows `--` reaches this crate alone, so they
# share their dependencies.
RUNTIMES := cpu relaxed webgpu
RUNTIME_cpu := --
RUNTIME_relaxed := -- -C target-feature=+relaxed-simd
RUNTIME_webgpu := --features wgpu --

# The readers and the rules about words take little time beside the model, so they are built for size.
PROSE_FLAGS := $(WASM_TARGET) --profile web --package definienda-prose-web \
	--config 'profile.web.opt-level="s"' --config 'profile.web.package.definienda-prose.opt-level="z"' \
	--config 'profile.web.package.definienda-prose-web.opt-level="z"'
PROSE_BUILDS := prose readers
PROSE_readers := --features readers

KERNEL_CHECKS := target/browser/kernels-cpu.wasm target/browser/kernels-relaxed.wasm

BUNDLE := esbuild --bundle --format=esm --target=es2022 --log-level=warning
FOR_PAGES := --minify --loader:.css=text
ASSET := esbuild --bundle --target=es2022 $(FOR_PAGES)
CARDS := $(ASSET) pkg/src/cards/main.ts
GLOSSARY := $(ASSET) pkg/src/cards/glossary-page.ts
REVIEW := $(ASSET) pkg/src/review/main.ts

PDFJS := target/www/pdfjs

SHIPPED_FILES := target/browser/shipped.js
CLIENT := $(BUNDLE) pkg/src/index.ts --alias:definienda-model=./$(SHIPPED_FILES)

.PHONY: build demo draft site page extension package cards wheel npm gpu-kit lint format clean always
.PHONY: test test-rust test-python test-browser test-sites test-webkit test-arm test-install test-memory
.PHONY: test-generators check-platforms fuzz bench bench-widget bench-reader
.DELETE_ON_ERROR:
.NOTPARALLEL:

build: $(CLI) site

demo:
	@$(INSTALL) rust trunk
	@scripts/demo.sh $(PORT)

# The least that makes the page work: one runtime, for any CPU, and one build of the prose crate, under every name.
draft:
	@{ $(INSTALL) node-modules && $(MAKE) --no-print-directory --silent $(BINDGEN); } & $(INSTALL) wasm-target && \
	$(WASM_CARGO) rustc --lib --crate-type cdylib $(WASM_TARGET) --profile draft --no-default-features && \
	$(WASM_CARGO) build --package definienda-prose-web $(PROSE_readers) $(WASM_TARGET) --profile draft && wait $$!
	@$(BINDGEN) $(DRAFT_OUT)/definienda.wasm $(DRAFT_BINDINGS) cpu & \
	$(BINDGEN) $(DRAFT_OUT)/definienda_prose_web.wasm $(DRAFT_BINDINGS) readers && wait $$!
	@cd $(DRAFT_BINDINGS) && for end in .js _bg.wasm; do \
		cp cpu$$end relaxed$$end && cp cpu$$end webgpu$$end && cp readers$$end prose$$end || exit; \
	done

test: test-rust test-python test-browser test-sites

# A bare `cargo test` would compile the benchmarks, and optimize the crate again for its few unit tests.
test-rust:
	@$(INSTALL) rust vulkan nvrtc
	cargo test --locked --package definienda-prose
	cargo test --locked --release --test '*'
	cargo test --locked --release --doc
	cargo test --locked --release --lib --config profile.release.package.definienda.opt-level=0

# -S hides any wheel that is installed.
test-python: $(CLI)
	PATH="$(CURDIR)/target/release:$$PATH" PYTHONPATH="$(CURDIR)/python" python3 -BS -m unittest discover tests/python

test-browser: $(CLI) site extension $(TINY_MODEL)/manifest.json $(KERNEL_CHECKS)
	@$(INSTALL) chromium firefox vulkan
	node --test --test-concurrency=1 --test-reporter=spec tests/browser/*.test.js

test-sites: $(CLI) package
	@$(INSTALL) chromium mdbook python-generators docusaurus
	tests/sites/build.sh mdbook mkdocs sphinx docusaurus
	node --test --test-concurrency=1 --test-reporter=spec tests/sites/*.test.js

# Not part of `make test`, as it takes minutes and needs an X server.
test-webkit: $(CLI) site $(TINY_MODEL)/manifest.json
	@$(INSTALL) webkit
	xvfb-run --auto-servernum node --test --test-reporter=spec tests/browser/webkit/*.test.js

# Not part of `make test`, as it compiles the crate for another processor.
test-arm: $(CLI)
	@$(INSTALL) arm
	tests/arm/check.sh

# ring and mimalloc compile C, which needs each system's own headers. Nothing is linked here, so Cargo is told
# to skip the build scripts of the crates with these `links` names.
PLATFORMS := aarch64-apple-darwin x86_64-pc-windows-msvc
C_LIBRARIES := ring_core_0_17_14_ mimalloc

check-platforms:
	@$(INSTALL) platform-targets
	PATH="$(CURDIR)/.tools/platforms-rust/bin:$$PATH" CARGO_TARGET_DIR=target/platforms \
		cargo clippy --locked --release --all-targets $(PLATFORMS:%=--target %) \
		$(foreach platform,$(PLATFORMS),$(C_LIBRARIES:%=--config 'target.$(platform).%.rustc-link-lib=[]')) \
		-- --deny warnings

# Not part of `make test`, to keep that short.
test-generators: $(CLI) package
	@$(INSTALL) chromium quarto node-generators
	tests/sites/build.sh quarto starlight vitepress
	node --test --test-reporter=spec tests/sites/extra/generators.test.js

# Not part of `make test`, as it compiles the crate several times more.
test-install: $(CLI) npm
	@$(INSTALL) pyspark
	tests/install/check.sh wheel npm git package spark

# Valgrind hides AVX-512, so this covers the portable kernels and those for AVX2.
test-memory:
	@$(INSTALL) rust valgrind
	cargo test --locked --release --lib --config profile.release.package.definienda.opt-level=0 \
		--config "target.'cfg(all())'.runner = 'valgrind --quiet --error-exitcode=1'" kernels::cpu

fuzz:
	@$(INSTALL) rust cargo-fuzz
	tests/fuzz/run.sh $(FUZZ_SECONDS) $(PARSERS)

wheel:
	scripts/wheel.sh

npm: package wheel
	scripts/pack-npm.py target/wheels/*.whl

lint:
	@$(INSTALL) wasm-target node-modules shellcheck ruff mypy
	cargo fmt --all --check
	rustfmt --check --edition 2024 tests/fuzz/parsers.rs tests/drivers/*.rs
	prettier --log-level warn --check $(FORMATTED)
	tsc
	tsc --project bench
	tsc --project extension
	tsc --project pkg/src/node
	$(CARDS) | cmp - assets/cards.js || { echo "Run make cards." >&2; exit 1; }
	$(GLOSSARY) | cmp - assets/glossary.js || { echo "Run make cards." >&2; exit 1; }
	$(REVIEW) | cmp - assets/review.js || { echo "Run make cards." >&2; exit 1; }
	eslint --max-warnings 0
	shellcheck .ci/run bench/*/*.sh extension/*.sh models/*.sh scripts/*.sh tests/*/*.sh
	ruff check --no-cache
	ruff format --no-cache --check
	mypy python/definienda/*.py scripts/*.py
	PYTHONPATH=python .tools/mypy/bin/python -B -m mypy.stubtest --mypy-config-file pyproject.toml definienda
	for driver in tests/drivers/*.rs; do \
		clippy-driver --edition 2024 --crate-type cdylib --emit metadata --out-dir target/drivers --deny warnings $$driver || exit; \
	done
	cargo clippy --locked --release --workspace --all-targets -- --deny warnings
	$(WASM_CARGO) clippy --lib --examples $(WASM_FLAGS) --features wgpu -- --deny warnings
	$(WASM_CARGO) clippy --lib --examples $(WASM_FLAGS) --features wgpu $(RUNTIME_relaxed) --deny warnings
	$(WASM_CARGO) clippy $(PROSE_FLAGS) -- --deny warnings
	$(WASM_CARGO) clippy $(PROSE_FLAGS) $(PROSE_readers) -- --deny warnings

FORMATTED := '*.js' '{bench,extension,pkg/src,src/site,tests/browser,tests/sites,www}/**/*.{css,html,js,ts}'

format:
	@$(INSTALL) rust node-modules ruff
	cargo fmt --all
	prettier --log-level warn --write $(FORMATTED)
	ruff format --no-cache

bench: $(CLI) package $(BINDINGS)/stock_burn.js $(MODELS:%=%/manifest.json)
	@$(INSTALL) chromium peers
	cargo build --locked --release --example stock_training
	$(BUNDLE) bench/main.ts --platform=node --packages=external --outdir=target/bench
	$(BUNDLE) bench/page/{page,onnx-worker,burn-worker,profile-worker}.ts --outdir=target/bench \
		--alias:definienda=/definienda/index.js --external:/definienda/index.js \
		--alias:definienda-wasm=./$(BINDINGS)/relaxed.js --alias:stock-burn=./$(BINDINGS)/stock_burn.js
	cp bench/page/index.html $(BINDINGS)/stock_burn_bg.wasm $(WASM_OUT)/examples/peak.wasm target/bench
	node target/bench/main.js --rounds $(ROUNDS) --parts "$(PARTS)" --book "$(BOOK)" $(MODELS)

gpu-kit: $(CLI)
	@$(INSTALL) oldest-nvrtc vulkan
	bench/gpu-kit/pack.sh

bench-widget: package
	@$(INSTALL) chromium
	$(BUNDLE) bench/widget.ts --platform=node --packages=external --outdir=target/bench
	node target/bench/widget.js $(SECTIONS)

bench-reader: site
	@$(INSTALL) chromium
	$(BUNDLE) bench/reader.ts --platform=node --packages=external --outdir=target/bench
	node target/bench/reader.js $(PDFS)

clean:
	rm -rf dist pkg/dist target

# Trunk's hook makes the page.
site:
	@$(INSTALL) rust trunk
	trunk --config trunk.toml --skip-version-check --log error build

page: package $(PDFJS)/worker.js
	$(BUNDLE) main=www/main.ts offline=www/offline.ts reader=www/reader/main.ts --outdir=target/www --loader:.css=text \
		--alias:definienda=./definienda/index.js --external:./definienda/index.js \
		--alias:definienda-pdf=./pdfjs/viewer.js --external:./pdfjs/viewer.js
	$(BUNDLE) www/reader/reader.css --outdir=target/www
	$(BUNDLE) www/reader/pdf/open.ts --outfile=$(PDFJS)/viewer.js $(FOR_PAGES) \
		--alias:pdfjs-dist=pdfjs-dist/legacy/build/pdf.mjs \
		--alias:pdfjs-dist/web/pdf_viewer.mjs=pdfjs-dist/legacy/web/pdf_viewer.mjs

# The legacy build of pdf.js is the one for browsers that are more than a few months old.
$(PDFJS)/worker.js: package-lock.json www/reader/pdf/worker.ts www/reader/pdf/limit.ts
	rm -rf $(PDFJS)
	$(BUNDLE) www/reader/pdf/worker.ts --outdir=$(PDFJS) --minify
	cp -R node_modules/pdfjs-dist/{LICENSE,cmaps,iccs,standard_fonts,wasm,web/images} $(PDFJS)
	cp node_modules/pdfjs-dist/web/pdf_viewer.css $(PDFJS)/viewer.css

extension: page
	extension/pack.sh

package: $(RUNTIMES:%=$(PACKED)/%.js) $(PROSE_BUILDS:%=$(PACKED)/%.js)
	@$(INSTALL) node-modules
	rm -rf pkg/dist
	scripts/list-models.sh >$(SHIPPED_FILES)
	$(CLIENT) --outfile=pkg/dist/index.js
	$(CLIENT) --outfile=pkg/dist/node.js --platform=node \
		--alias:definienda-platform=./pkg/src/node/platform.ts
	$(BUNDLE) node-worker=pkg/src/node/worker.ts node-copy=pkg/src/node/copy.ts --outdir=pkg/dist \
		node-command=pkg/src/node/command.ts --platform=node
	$(BUNDLE) pkg/src/embed.ts --outdir=pkg/dist --format=iife
	rolldown --config >/dev/null
	$(BUNDLE) pkg/src/widget/live-main.ts --outfile=pkg/dist/live.js $(FOR_PAGES) \
		--alias:definienda=./index.js --external:./index.js \
		--define:WASM_BYTES="{\"cpu\":$$(wc -c <$(PACKED)/cpu_bg.wasm),\"webgpu\":$$(wc -c <$(PACKED)/webgpu_bg.wasm),\"prose\":$$(wc -c <$(PACKED)/prose_bg.wasm)}"
	$(BUNDLE) pkg/src/widget/symbols-main.ts --outfile=pkg/dist/symbols.js $(FOR_PAGES)
	for runtime in $(RUNTIMES); do \
		$(BUNDLE) pkg/src/worker/main.ts --outfile=pkg/dist/worker-$$runtime.js \
			--alias:definienda-wasm=./$(PACKED)/$$runtime.js && \
		cp $(PACKED)/$${runtime}_bg.wasm pkg/dist/definienda-$$runtime.wasm || exit; \
	done
	for build in $(PROSE_BUILDS); do \
		$(BUNDLE) pkg/src/worker/prose.ts --outfile=pkg/dist/worker-$$build.js \
			--alias:definienda-prose-wasm=./$(PACKED)/$$build.js && \
		cp $(PACKED)/$${build}_bg.wasm pkg/dist/$$build.wasm || exit; \
	done
	$(if $(WASM_DRAFT),,tsc --project pkg)
	cp -R models/default pkg/dist/model
	cp -R models/light pkg/dist/model-light
	cp LICENSE-APACHE LICENSE-MIT pkg/dist

# Checked in, because the crate embeds them and must build without Node. `make lint` finds them stale.
cards:
	@$(INSTALL) node-modules
	$(CARDS) --log-level=warning --outfile=assets/cards.js
	$(GLOSSARY) --log-level=warning --outfile=assets/glossary.js
	$(REVIEW) --log-level=warning --outfile=assets/review.js

# Cargo keeps only the last of these builds, so it is make that knows which are up to date.
-include $(wildcard $(BINDINGS)/*.js.d target/browser/*.wasm.d)
%.js.d: ;
%.wasm.d: ;

$(BINDGEN): Cargo.lock $(wildcard scripts/bindgen/*)
	@$(INSTALL) rust
	CARGO_TARGET_DIR=target/bindgen CARGO_PROFILE_DEV_DEBUG=false cargo build --locked --quiet --package definienda-bindgen
	@touch $@

$(RUNTIMES:%=$(BINDINGS)/%.js): $(BINDINGS)/%.js: $(WASM_SETTINGS) $(BINDINGS)/%.js.d | $(BINDGEN)
	@$(INSTALL) wasm-target
	$(WASM_CARGO) rustc --lib --crate-type cdylib $(WASM_FLAGS) $(RUNTIME_$*)
	@mkdir -p $(BINDINGS) && $(call NOTE_SOURCES,definienda)
	$(BINDGEN) $(WASM_OUT)/definienda.wasm $(BINDINGS) $*

$(PROSE_BUILDS:%=$(BINDINGS)/%.js): $(BINDINGS)/%.js: $(WASM_SETTINGS) $(BINDINGS)/%.js.d | $(BINDGEN)
	@$(INSTALL) wasm-target
	$(WASM_CARGO) build $(PROSE_FLAGS) $(PROSE_$*)
	@mkdir -p $(BINDINGS) && $(call NOTE_SOURCES,definienda_prose_web)
	$(BINDGEN) $(WASM_OUT)/definienda_prose_web.wasm $(BINDINGS) $*

$(BINDINGS)/stock_burn.js: bench/stock_burn.rs bench/peak.rs Cargo.lock | $(BINDGEN)
	@$(INSTALL) wasm-target
	$(WASM_CARGO) build --example stock_burn --example peak $(WASM_FLAGS)
	$(BINDGEN) $(WASM_OUT)/examples/stock_burn.wasm $(BINDINGS) stock_burn

$(KERNEL_CHECKS): target/browser/kernels-%.wasm: $(WASM_SETTINGS) target/browser/kernels-%.wasm.d
	@$(INSTALL) wasm-target
	$(WASM_CARGO) rustc --example kernels $(WASM_FLAGS) $(RUNTIME_$*)
	@$(call NOTE_SOURCES,examples/kernels)
	cp $(WASM_OUT)/examples/kernels.wasm $@

# All of a SciBERT-family encoder. One step gives it a head; it is for timing, not for use.
$(DEEP_MODEL)/manifest.json: | $(CLI)
	$(CLI) train --base sentence-transformers/allenai-specter --max-steps 1 --overwrite \
		--train tests/fixtures/definitions-train.jsonl --out $(DEEP_MODEL)-float
	$(CLI) quantize $(DEEP_MODEL)-float --bits 4 --out $(DEEP_MODEL)
	rm -r $(DEEP_MODEL)-float

$(TINY_MODEL)/manifest.json: $(CLI) $(shell find tests/fixtures -type f)
	rm -rf $(TINY_MODEL) $(TINY_MODEL)-float
	$(CLI) train tests/fixtures/tiny.toml --device cpu --out $(TINY_MODEL)-float
	$(CLI) quantize $(TINY_MODEL)-float --bits 4 --out $(TINY_MODEL)

# Cargo is always asked, and touches its output only when it has rebuilt it.
$(CLI): always
	@$(INSTALL) rust
	cargo build --locked --release

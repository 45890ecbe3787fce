# Short forms of the kembench commands. This file must work with GNU make 3.81, which macOS has.
#
#   make bench KEM='kindi-* ml-kem-768' IMPL=avx2 MEASURE=time OUT=results/mine
#
# The other variables are SIG, SUITE, CATEGORY, ADD, TARGET, CC, CFLAGS and SYMMETRIC.
# ARGS takes any other option.

KEMBENCH = .venv/bin/kembench
PIP = .venv/bin/python -m pip install --quiet --disable-pip-version-check $(PINS)

# Termux chooses the versions of its own NumPy and SciPy, and builds pydantic for this Android API.
ifdef TERMUX_VERSION
export ANDROID_API_LEVEL ?= 24
else
PINS = -c constraints.txt
endif

# Values stay as typed: make never expands them, and the shell reads them from the environment.
TEXTS = KEM SIG IMPL SUITE CATEGORY ADD MEASURE OUT TARGET CC CFLAGS SYMMETRIC ARGS
GIVEN := $(foreach name,$(TEXTS),$(if $(filter undefined default,$(origin $(name))),,$(name)))
$(foreach name,$(GIVEN),$(eval override $(name) := $$(value $(name)))$(eval export $(name)))

# $(call option,--kem,KEM) gives --kem="$KEM" if the user set KEM, and otherwise nothing.
option = $(if $(and $(filter $(2),$(GIVEN)),$($(2))),$(1)="$$$(2)")

COMPILER = $(call option,--cc,CC)
BUILD = $(COMPILER) $(call option,--cflags,CFLAGS) $(call option,--symmetric,SYMMETRIC)
CHOICE = $(call option,--kem,KEM) $(call option,--sig,SIG) $(call option,--impl,IMPL) \
	$(call option,--suite,SUITE) $(call option,--category,CATEGORY) $(call option,--add,ADD) $(BUILD)
WHERE = $(call option,--target,TARGET)
RUN = $(KEMBENCH) run $(CHOICE) $(WHERE) $(call option,--out,OUT) $(ARGS)

.PHONY: bench memory profile audit gbench verify doctor lib app test test-arm test-app lint env setup clean
.NOTPARALLEL:

bench: env
	@$(RUN) $(call option,--measure,MEASURE)

memory profile: env
	@$(RUN) --measure $@

audit: env
	@$(KEMBENCH) audit $(CHOICE) $(WHERE) $(ARGS)

gbench: env
	@$(KEMBENCH) $@ $(CHOICE) $(ARGS)

verify: env
	@$(KEMBENCH) verify $(if $(KEM)$(SIG)$(SUITE)$(ADD)$(filter --kem% --sig% --suite% --add%,$(ARGS)),,--suite all) \
		$(CHOICE) $(WHERE) $(ARGS)

doctor: env
	@$(KEMBENCH) doctor $(COMPILER) $(WHERE) $(ARGS)

lib: env
	@$(KEMBENCH) lib $(call option,--impl,IMPL) $(COMPILER) $(ARGS)

app: env
	@$(KEMBENCH) app $(CHOICE) $(call option,--out,OUT) $(ARGS)

test: .venv/with-test
	.venv/bin/python -m pytest -n auto --dist loadfile --no-loadscope-reorder $(ARGS)

test-arm: .venv/with-test
	.venv/bin/python -m pytest tests/arm $(ARGS)

test-app: .venv/with-test
	.venv/bin/python -m pytest tests/app $(ARGS)

lint: .venv/with-lint .venv/bin/actionlint
	.venv/bin/python scripts/lint.py

env: .venv/ready

# The only target that touches anything outside the checkout and the package caches.
setup:
	@sh platforms/setup.sh $(filter gbench app test test-arm test-app lint,$(MAKECMDGOALS)) \
		$(if $(filter cortex-m4 --target=cortex-m4,$(TARGET) $(ARGS)),cortex-m4)

clean:
	rm -rf build

.venv/ready: pyproject.toml constraints.txt
	@sh platforms/venv.sh
	@$(PIP) --editable .
	@sh platforms/venv.sh --launchers
	@touch $@

.venv/with-%: .venv/ready
	$(PIP) --editable '.[$*]'
	@sh platforms/venv.sh --launchers
	@touch $@

.venv/bin/actionlint: .venv/ready
	GOBIN="$$PWD/.venv/bin" go install github.com/rhysd/actionlint/cmd/actionlint@v1.7.7

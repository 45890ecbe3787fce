# The command that installs each tool, for messages and for `kembench doctor`.
cc:
  apt: sudo apt-get install build-essential
  brew: xcode-select --install
  termux: pkg install clang
clang:
  apt: sudo apt-get install clang
  brew: xcode-select --install
  termux: pkg install clang
c++:
  apt: sudo apt-get install g++
  brew: xcode-select --install
  termux: pkg install clang
cargo:
  apt: sudo apt-get install cargo (on Debian 12, cargo-web)
  brew: brew install rust
  termux: pkg install rust
binutils:
  apt: sudo apt-get install binutils
  brew: xcode-select --install
  termux: pkg install binutils
valgrind:
  apt: sudo apt-get install valgrind
  termux: pkg install valgrind
google-benchmark:
  apt: sudo apt-get install libbenchmark-dev
  brew: brew install google-benchmark
aarch64-linux-gnu-gcc:
  apt: sudo apt-get install gcc-aarch64-linux-gnu libc6-dev-arm64-cross
  brew: brew install zig (then give --cc 'zig cc -target aarch64-linux-musl')
arm-linux-gnueabihf-gcc:
  apt: sudo apt-get install gcc-arm-linux-gnueabihf libc6-dev-armhf-cross
  brew: brew install zig (then give --cc 'zig cc -target arm-linux-musleabihf')
arm-none-eabi-gcc:
  apt: sudo apt-get install gcc-arm-none-eabi libnewlib-arm-none-eabi
  brew: brew install --cask gcc-arm-embedded
qemu-system-arm:
  apt: sudo apt-get install qemu-system-arm
  brew: brew install qemu
x86_64-linux-gnu-gcc:
  apt: sudo apt-get install gcc-x86-64-linux-gnu libc6-dev-amd64-cross
  brew: brew install zig (then give --cc 'zig cc -target x86_64-linux-musl')
qemu-aarch64:
  apt: sudo apt-get install qemu-user
qemu-arm:
  apt: sudo apt-get install qemu-user
pkg-config:
  apt: sudo apt-get install pkg-config
  brew: brew install pkgconf
  termux: pkg install pkg-config
cmake:
  apt: sudo apt-get install cmake
  brew: brew install cmake
  termux: pkg install cmake
make:
  apt: sudo apt-get install make
  brew: xcode-select --install
  termux: pkg install make
perl:
  apt: sudo apt-get install perl
  brew: brew install perl
  termux: pkg install perl
libcrypto:
  apt: sudo apt-get install libssl-dev
  brew: brew install openssl@3
  termux: pkg install openssl
gmp: &gmp
  apt: sudo apt-get install libgmp-dev
  brew: brew install gmp
  termux: pkg install libgmp
gmpxx: *gmp
ntl:
  apt: sudo apt-get install libntl-dev
  brew: brew install ntl
llvm:
  apt: sudo apt-get install llvm
  brew: brew install llvm
  termux: pkg install llvm
ninja:
  apt: sudo apt-get install ninja-build
  brew: brew install ninja
  termux: pkg install ninja
ssh:
  apt: sudo apt-get install openssh-client
  termux: pkg install openssh
adb:
  apt: sudo apt-get install adb
  brew: brew install --cask android-platform-tools
  termux: pkg install android-tools
shellcheck:
  apt: sudo apt-get install shellcheck
  brew: brew install shellcheck
  termux: pkg install shellcheck
jdk:
  apt: sudo apt-get install default-jdk-headless
mvn:
  apt: sudo apt-get install maven
aapt:
  apt: sudo apt-get install aapt android-framework-res
zipalign:
  apt: sudo apt-get install zipalign
apksigner:
  apt: sudo apt-get install apksigner
checkstyle:
  apt: sudo apt-get install checkstyle

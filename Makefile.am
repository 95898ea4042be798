AM_CPPFLAGS = -include config.h -I$(srcdir)/sim $(DEPS_CFLAGS) \
	-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_68 -DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_68
# The same objects make the program and the shared library, and inline as freely in both.
pic_flags = -fPIC -fno-semantic-interposition
AM_CFLAGS = -std=c11 $(pic_flags) $(WARNINGS)
AM_CXXFLAGS = -std=c++17 $(pic_flags) $(WARNINGS)
ARFLAGS = cr
CLEANFILES = catalogue_files.c
EXTRA_DIST = README.md CHANGELOG.md analysis bootstrap build-aux/embed-catalogue build-aux/install-packages \
	debian docs pyproject.toml traces .ci .clang-format .clang-tidy .gitignore

noinst_LIBRARIES = libshardsim.a
bin_PROGRAMS = shardsim
shardsim_LDADD = libshardsim.a $(DEPS_LIBS)
# The library has C++ in it, so what uses it links as C++.
nodist_EXTRA_shardsim_SOURCES = link-as.cpp
include sim/sources.am
include sim/replay/workers.am
include sim/replay/cuda/cuda.am
include sim/api/api.am

workloadsdir = $(pkgdatadir)/workloads
modelsdir = $(workloadsdir)/models
recipesdir = $(workloadsdir)/recipes
frameworksdir = $(workloadsdir)/frameworks
platformsdir = $(pkgdatadir)/platforms
cataloguedir = $(platformsdir)/catalogue
runsdir = $(pkgdatadir)/traces/runs
include workloads/files.am
include platforms/files.am
include traces/files.am
include sim/report/pages/files.am
EXTRA_DIST += $(page_files)

# The catalogue is built in, so that the program works wherever it is copied.
embedded = $(dist_models_DATA) $(dist_frameworks_DATA) $(dist_catalogue_DATA) $(page_files) \
	traces/accuracy/similar.json
nodist_libshardsim_a_SOURCES = catalogue_files.c
catalogue_files.c: $(embedded) build-aux/embed-catalogue Makefile
	$(AM_V_GEN)(cd $(srcdir) && build-aux/embed-catalogue $(embedded)) >$@.new && mv $@.new $@

# The codec for Chakra's records.
EXTRA_DIST += sim/trace/chakra/chakra.proto
BUILT_SOURCES = chakra.pb-c.c chakra.pb-c.h
CLEANFILES += $(BUILT_SOURCES)
nodist_libshardsim_a_SOURCES += $(BUILT_SOURCES)
chakra.pb-c.c: chakra.pb-c.h
chakra.pb-c.h: sim/trace/chakra/chakra.proto
	$(AM_V_GEN)$(PROTOC) --proto_path=$(srcdir)/sim/trace/chakra --c_out=. chakra.proto

# The program writes these from its tables of commands and keys.
completiondir = $(datadir)/bash-completion/completions
nodist_man_MANS = shardsim.1
nodist_pkgdata_DATA = workload.schema.json
nodist_completion_DATA = completion/shardsim
CLEANFILES += shardsim.1 workload.schema.json completion/shardsim
shardsim.1: shardsim$(EXEEXT)
	$(AM_V_GEN)./shardsim generate man >$@.new && mv $@.new $@
workload.schema.json: shardsim$(EXEEXT)
	$(AM_V_GEN)./shardsim generate schema >$@.new && mv $@.new $@
completion/shardsim: shardsim$(EXEEXT)
	$(AM_V_GEN)$(MKDIR_P) completion && ./shardsim generate completion >$@.new && mv $@.new $@

# The manual keeps its layout, so that its links work.
examplesdir = $(docdir)/examples
dist_examples_DATA = examples/what_if.c
doc_DATA = README.md CHANGELOG.md
runsdocdir = $(docdir)/traces/runs
runsdoc_DATA = traces/runs/README.md
install-data-local:
	$(MKDIR_P) "$(DESTDIR)$(docdir)/docs"
	$(INSTALL_DATA) $(srcdir)/docs/*.* "$(DESTDIR)$(docdir)/docs"
uninstall-local:
	for page in $(srcdir)/docs/*.*; do rm -f "$(DESTDIR)$(docdir)/docs/$${page##*/}"; done

dist-hook:
	find "$(distdir)" -name __pycache__ -prune -exec rm -rf {} +

# In a clone, the tarball must have every tracked file.
distcheck-hook:
	@test ! -e $(srcdir)/.git || git -C $(srcdir) ls-files | { status=0; while read -r file; do \
		test -e "$(distdir)/$$file" || { echo "$$file: add it to EXTRA_DIST" >&2; status=1; }; \
	done; exit $$status; }

include tests/tests.am
include tests/installed.am

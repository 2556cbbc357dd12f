# Links the library and the commands for the wheel, into STAGE. wheel.sh runs it.
include Makefile

# The token tables are 8 MB, so the commands share one library, which exports its private names too.
COMMON = $(STAGE)/prefix/libexec/toon-tools/libtoon-commands.so
# An RPATH, unlike a RUNPATH, also serves the libraries' own needs.
LINK_WITH_PATH = $(LINK) -pthread -Wl,--as-needed,--disable-new-dtags,-rpath,'$$ORIGIN$(1)'

.PHONY: staged
staged: $(COMMANDS:%=$(STAGE)/prefix/bin/%) $(STAGE)/package/$(SONAME)

$(STAGE)/package/$(SONAME): $(PUBLIC_OBJECTS)
	$(call LINK_WITH_PATH) $(SHARING) -o $@ $^ $(LIBRARIES)

$(COMMON): $(PUBLIC_OBJECTS)
	$(call LINK_WITH_PATH) -shared -Wl,-Bsymbolic-functions,-soname,$(@F) -o $@ $^ $(LIBRARIES)

$(B)/public/libcli.a: $(CLI_SOURCES:%.c=$(B)/public/%.o)
	rm -f $@ && $(AR) qcs $@ $^

$(STAGE)/prefix/bin/%: $(B)/public/src/cli/%.o $(B)/public/libcli.a $(COMMON)
	$(call LINK_WITH_PATH,/../libexec/toon-tools) -o $@ $^ $(LIBRARIES)

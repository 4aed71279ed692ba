# Loaded before the user's script. Once the script loads BenchmarkTools, this shortens its benchmarks, skips those
# that are decided, and copies what the script saves.
#
# A benchmark outside SUITE has no name until it is saved, so benchmarks go by the order in which they are first used.
module Benchgate

# Every round is a new process, in which compiling this bookkeeping would take longer than the short trials.
const INTERPRET = :(Base.Experimental.@compiler_options compile = min optimize = 0 infer = false)
eval(INTERPRET)

mutable struct Record
    number::Int
    seconds::Float64
end

mutable struct State
    shortens::Bool
    window::Float64
    skipped::AbstractVector{Int}
    folder::String
    saves_results::Bool
    tools::Union{Module,Nothing}
    has_saved::Bool
end

const STATE = State(false, 0.1, Int[], "", false, nothing, false)
const BY_BENCHMARK = IdDict{Any,Record}()
# An estimate shares its trial's parameters, which is how a saved result is traced back.
const BY_PARAMETERS = IdDict{Any,Record}()

record_of(@nospecialize(benchmark))::Record =
    get!(() -> Record(length(BY_BENCHMARK) + 1, 0.0), BY_BENCHMARK, benchmark)

is_skipped(record::Record)::Bool = record.number in STATE.skipped

# The default of 5 s becomes the window. A script's longer limits shrink in proportion, and its shorter ones stay.
shortened(seconds::Real)::Float64 = STATE.shortens ? min(seconds, clamp(seconds / 50, STATE.window, 2.0)) : seconds

function timed(work::Function, record::Record, parameters, options)
    started = time()
    result = work(merge(values(options), (; seconds=shortened(something(get(options, :seconds, nothing), parameters.seconds)))))
    record.seconds += time() - started
    return result
end

function run_trial(@nospecialize(benchmark), parameters; options...)::Tuple
    tools, record = STATE.tools, record_of(benchmark)
    result = if is_skipped(record)
        tools.Trial(copy(parameters), [1.0], [0.0], 0, 0), nothing
    else
        timed(record, parameters, options) do short
            Base.invokelatest(tools._run, benchmark, parameters; short...)
        end
    end
    BY_PARAMETERS[first(result).params] = record
    return result
end

function run_tuning(@nospecialize(benchmark), parameters; options...)::Vector{Float64}
    record = record_of(benchmark)
    is_skipped(record) && return [1e9]
    return timed(record, parameters, options) do short
        Base.invokelatest(STATE.tools._lineartrial, benchmark, parameters; short...)
    end
end

# Describes each result to `index`, and returns the value without those that were skipped.
function measured_part(@nospecialize(value), path::Vector{String}, index::IO)
    tools = STATE.tools
    if value isa tools.BenchmarkGroup
        kept = similar(value)
        for (key, child) in value.data
            part = measured_part(child, [path; string(key)], index)
            part === nothing || (kept.data[key] = part)
        end
        return kept
    end
    record = value isa Union{tools.Trial,tools.TrialEstimate} ? get(BY_PARAMETERS, value.params, nothing) : nothing
    record === nothing && return value
    print(index, record.number, '\0', record.seconds, '\0', join(path, '/'), '\0')
    return is_skipped(record) ? nothing : value
end

function save_results(file::String, @nospecialize(values::Tuple))::Nothing
    index = IOBuffer()
    parts = Any[something(measured_part(value, String[], index), value) for value in values]
    invoke(STATE.tools.save, Tuple{AbstractString,Vararg{Any}}, file, parts...)
    # Scripts also save their tuning, which holds no results.
    position(index) == 0 && return
    STATE.has_saved = true
    write(joinpath(STATE.folder, "index"), take!(index))
    results = joinpath(STATE.folder, "results.json")
    STATE.saves_results && file != results && write(results, read(file))
    return
end

function hook(package::Base.PkgId)::Nothing
    (package.name == "BenchmarkTools" && STATE.tools === nothing) || return
    tools = STATE.tools = Base.root_module(package)
    Core.eval(tools, quote
        run_result(b::Benchmark, p::Parameters=b.params; options...) = $run_trial(b, p; options...)
        lineartrial(b::Benchmark, p::Parameters=b.params; options...) = $run_tuning(b, p; options...)
        save(file::String, values...) = $save_results(file, values)
    end)
    STATE.shortens || return
    # Several full collections before every trial would take longer than the short trial itself.
    Core.eval(tools, :(gcscrub() = GC.gc(false)))
    # The code that is timed belongs to the user's module, and is compiled as ever.
    Core.eval(tools, INTERPRET)
    return
end

# PkgBenchmark's convention is a script that only defines SUITE.
function run_suite()::Nothing
    (STATE.has_saved || STATE.tools === nothing || !isdefined(Main, :SUITE)) && return
    suite = STATE.tools.tune!(Main.SUITE)
    STATE.tools.save(joinpath(STATE.folder, "results.json"), STATE.tools.median(run(suite)))
    return
end

function start(; shortens::Bool, window::Float64, skipped::AbstractVector{Int}, folder::String, saves_results::Bool)::Nothing
    STATE.shortens, STATE.skipped, STATE.folder, STATE.saves_results = shortens, skipped, folder, saves_results
    STATE.window = window
    push!(Base.package_callbacks, hook)
    foreach(hook, collect(keys(Base.loaded_modules)))
    # Only Julia itself can run a script that has a main function.
    (isfile(PROGRAM_FILE) && !occursin("@main", read(PROGRAM_FILE, String))) || return
    delete!(task_local_storage(), :SOURCE_PATH)
    Base.include(Main, abspath(PROGRAM_FILE))
    Base.invokelatest(run_suite)
    exit()
end

end


# The part of BenchmarkTools that benchgate's hooks and the tests' scripts use, for a Julia with no packages.
# The names and the saved file's layout are the real package's, since the hooks rely on them.
module BenchmarkTools

export BenchmarkGroup, @benchmark, @benchmarkable, tune!, mean, median

Base.Experimental.@compiler_options optimize = 0

Base.@kwdef mutable struct Parameters
    seconds::Float64 = 5.0
    samples::Int = 10_000
    evals::Int = 1
    evals_set::Bool = false
end

function Parameters(base::Parameters; seconds=base.seconds, samples=base.samples, evals=base.evals, _...)
    return Parameters(seconds, samples, evals, base.evals_set)
end
Base.copy(parameters::Parameters) = Parameters(parameters)

struct Trial
    params::Parameters
    times::Vector{Float64}
    gctimes::Vector{Float64}
    memory::Int
    allocs::Int
end

struct TrialEstimate
    params::Parameters
    time::Float64
end

mutable struct Benchmark
    # Takes a count of evaluations, and returns the nanoseconds of one.
    sample::Function
    params::Parameters
end

struct BenchmarkGroup
    data::Dict{Any,Any}
end

BenchmarkGroup() = BenchmarkGroup(Dict())
Base.similar(::BenchmarkGroup) = BenchmarkGroup()
Base.getindex(group::BenchmarkGroup, key) = get!(BenchmarkGroup, group.data, key)
Base.setindex!(group::BenchmarkGroup, value, key) = group.data[key] = value
each(work, group::BenchmarkGroup) = BenchmarkGroup(Dict{Any,Any}(key => work(one) for (key, one) in group.data))

# As in the real package, the clock is whatever `time_ns` means in the script.
macro benchmarkable(work, settings...)
    given = Dict{Symbol,Any}(setting.args[1] => esc(setting.args[2]) for setting in settings)
    setup = pop!(given, :setup, nothing)
    given[:evals_set] = haskey(given, :evals)
    clock = esc(:time_ns)
    return quote
        Benchmark(Parameters(; $((Expr(:kw, key, value) for (key, value) in given)...))) do evals
            $setup
            started = $clock()
            for _ in 1:evals
                $(esc(work))
            end
            return ($clock() - started) / evals
        end
    end
end

macro benchmark(arguments...)
    return esc(:(run($tune!(@benchmarkable $(arguments...)))))
end

gcscrub() = GC.gc()

function take_samples(benchmark::Benchmark, parameters::Parameters)
    benchmark.sample(1)
    deadline = time() + parameters.seconds
    times = Float64[benchmark.sample(parameters.evals)]
    while length(times) < parameters.samples && time() < deadline
        push!(times, benchmark.sample(parameters.evals))
    end
    return times
end

function _run(benchmark::Benchmark, base::Parameters; options...)
    parameters = Parameters(base; options...)
    times = take_samples(benchmark, parameters)
    return Trial(parameters, times, zero(times), 0, 0), nothing
end

function _lineartrial(benchmark::Benchmark, base::Parameters; options...)
    return take_samples(benchmark, Parameters(base; options..., samples=10, evals=1))
end

# The hooks replace these two.
run_result(b::Benchmark, p::Parameters=b.params; options...) = Base.invokelatest(_run, b, p; options...)
lineartrial(b::Benchmark, p::Parameters=b.params; options...) = Base.invokelatest(_lineartrial, b, p; options...)

Base.run(benchmark::Benchmark; options...) = first(run_result(benchmark; options...))
Base.run(group::BenchmarkGroup; options...) = each(one -> run(one; options...), group)

function tune!(benchmark::Benchmark)
    parameters = benchmark.params
    parameters.evals_set || (parameters.evals = clamp(1000 ÷ max(1, minimum(lineartrial(benchmark))), 1, 1000))
    return benchmark
end
tune!(group::BenchmarkGroup) = each(tune!, group)

Base.minimum(trial::Trial) = TrialEstimate(trial.params, minimum(trial.times))
mean(trial::Trial) = TrialEstimate(trial.params, sum(trial.times) / length(trial.times))
median(trial::Trial) = TrialEstimate(trial.params, sort(trial.times)[(end + 1) ÷ 2])
Base.minimum(group::BenchmarkGroup) = each(minimum, group)
mean(group::BenchmarkGroup) = each(mean, group)
median(group::BenchmarkGroup) = each(median, group)

json(trial::Trial) = """["Trial",{"times":[$(join(trial.times, ','))]}]"""
json(estimate::TrialEstimate) = """["TrialEstimate",{"time":$(estimate.time)}]"""
function json(group::BenchmarkGroup)
    members = ("$(repr(string(key))):$(json(one))" for (key, one) in group.data)
    return """["BenchmarkGroup",{"data":{$(join(members, ','))},"tags":[]}]"""
end

function save(file::AbstractString, values...)
    write(file, """[{"Julia":"$VERSION","BenchmarkTools":"1.0.0"},[$(join(map(json, values), ','))]]""")
    return
end

# Otherwise each process would take a second to compile the sorting.
precompile(median, (Trial,))

end

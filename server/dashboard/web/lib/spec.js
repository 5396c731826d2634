// What a study's spec says about its variables and outputs.
import { show } from "./format.js";

const SUM_TOLERANCE = 1e-9;

export const KERNELS = [
  ["squared_exponential", "Squared exponential"],
  ["matern52", "Matérn 5/2"],
  ["matern32", "Matérn 3/2"],
  ["exponential", "Exponential"],
];

export function kernelLabel(kernel) {
  return new Map(KERNELS).get(kernel) ?? kernel;
}

export function objectivesOf(spec) {
  return spec.objectives ?? [];
}

export function constraintsOf(spec) {
  return spec.constraints ?? [];
}

export function namesOf(entries) {
  return entries.map(({ name }) => name);
}

export function outputNames(spec) {
  return [
    ...new Set(namesOf([...objectivesOf(spec), ...constraintsOf(spec), ...(spec.outputs ?? [])])),
  ];
}

export function variableNamed(spec, name) {
  return spec.variables.find((variable) => variable.name === name);
}

/** A user may well name something "constructor", which every object inherits. */
export function valueIn(values, name) {
  return values && Object.hasOwn(values, name) ? values[name] : null;
}

/** The least and greatest feasible results; either may be null. */
export function limitsOf({ min = null, max = null, equals, tolerance = 0 }) {
  return equals == null ? [min, max] : [equals - tolerance, equals + tolerance];
}

export function describeLimits({ min, max, equals, tolerance }) {
  if (equals != null) return `${show(equals)} ± ${show(tolerance)}`;
  if (min != null && max != null) return `${show(min)} to ${show(max)}`;
  return min != null ? `at least ${show(min)}` : `at most ${show(max)}`;
}

/** Of a `when` or an exclusion: pairs of a variable's name and the values that match. */
export function conditionsOf(matches) {
  return Object.entries(matches ?? {}).map(([name, values]) => [name, [values].flat()]);
}

function isActive(spec, variable, params) {
  return conditionsOf(variable.when).every(
    ([name, values]) =>
      values.includes(params[name]) && isActive(spec, variableNamed(spec, name), params),
  );
}

/** Of a value for every variable, those that exist there. */
export function activeParams(spec, params) {
  const active = spec.variables.filter((variable) => isActive(spec, variable, params));
  return Object.fromEntries(active.map(({ name }) => [name, params[name]]));
}

/** The params, changed if need be so that a conditional variable exists. */
export function enabling(spec, variable, params) {
  return conditionsOf(variable.when).reduce((changed, [name, values]) => {
    const value = values.includes(changed[name]) ? changed[name] : values[0];
    return enabling(spec, variableNamed(spec, name), { ...changed, [name]: value });
  }, params);
}

function isOnTarget(variable, value) {
  if (value == null) return true;
  if (variable.target != null) return value === variable.target;
  return variable.values?.includes(value) ?? (value >= variable.min && value <= variable.max);
}

function keepsSum(linear, params) {
  const terms = Object.entries(linear.weights).map(
    ([name, weight]) => weight * (valueIn(params, name) ?? 0),
  );
  const sum = terms.reduce((total, term) => total + term, 0);
  const slack = SUM_TOLERANCE * terms.reduce((total, term) => total + Math.abs(term), 0);
  const [min, max] = limitsOf(linear);
  return sum + slack >= (min ?? -Infinity) && sum - slack <= (max ?? Infinity);
}

/** The server's rule for where a result may be best: the spec allows it, at full fidelity. */
export function admits(spec, params) {
  const isMatched = (exclusion) =>
    conditionsOf(exclusion).every(([name, values]) => values.includes(params[name]));
  return (
    spec.variables.every((variable) => isOnTarget(variable, valueIn(params, variable.name))) &&
    (spec.linear_constraints ?? []).every((linear) => keepsSum(linear, params)) &&
    !spec.exclude?.some(isMatched)
  );
}

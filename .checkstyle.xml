<?xml version="1.0"?>
<!DOCTYPE module PUBLIC "-//Checkstyle//DTD Checkstyle Configuration 1.3//EN"
    "https://checkstyle.org/dtds/configuration_1_3.dtd">
<!-- clang-format sees to the layout. -->
<module name="Checker">
    <module name="TreeWalker">
        <module name="AvoidStarImport" />
        <module name="ConstantName" />
        <module name="EmptyCatchBlock" />
        <module name="EmptyStatement" />
        <module name="EqualsHashCode" />
        <module name="FallThrough" />
        <module name="FinalClass" />
        <module name="HideUtilityClassConstructor" />
        <module name="InnerAssignment" />
        <module name="LocalVariableName" />
        <module name="MemberName" />
        <module name="MethodName" />
        <module name="ModifierOrder" />
        <module name="NeedBraces" />
        <module name="RedundantModifier" />
        <module name="SimplifyBooleanExpression" />
        <module name="StringLiteralEquality" />
        <module name="TypeName" />
        <module name="UnusedImports" />
    </module>
</module>
